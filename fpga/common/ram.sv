`default_nettype none
// One write port and one read port. Latency: 1 cycle. A read during a write to the same address
// returns undefined data.
module ram #(
    parameter int WIDTH = 8,
    parameter int DEPTH = 256,
    parameter int ADDRESS_BITS = DEPTH > 1 ? $clog2(DEPTH) : 1,
    parameter bit IN_LUTS = 0  // saves block RAM on FPGAs with distributed RAM
) (
    input  wire                    clk,
    input  wire                    write,
    input  wire [ADDRESS_BITS-1:0] write_address,
    input  wire [WIDTH-1:0]        write_data,
    input  wire                    read,
    input  wire [ADDRESS_BITS-1:0] read_address,
    output logic [WIDTH-1:0]       read_data
);
    generate
        if (IN_LUTS) begin : distributed
            (* ram_style = "distributed" *) logic [WIDTH-1:0] words[DEPTH];
            always_ff @(posedge clk) begin
                if (write) words[write_address] <= write_data;
                if (read) read_data <= words[read_address];
            end
        end else begin : inferred
            (* no_rw_check *) logic [WIDTH-1:0] words[DEPTH];
            always_ff @(posedge clk) begin
                if (write) words[write_address] <= write_data;
                if (read) read_data <= words[read_address];
            end
        end
    endgenerate
endmodule
`default_nettype wire
