`default_nettype none
// CRC-32/MPEG-2, one byte per cycle. Data followed by its CRC gives a zero remainder.
module crc32 (
    input  wire         clk,
    input  wire         clear,
    input  wire         data_valid,
    input  wire [7:0]   data,
    output logic [31:0] crc
);
    localparam logic [31:0] POLYNOMIAL = 32'h04C11DB7;

    always_ff @(posedge clk)
        if (clear) begin
            crc <= '1;
        end else if (data_valid) begin : divide
            logic [31:0] remainder;
            remainder = crc ^ {data, 24'b0};
            for (int n = 0; n < 8; n++)
                remainder = remainder << 1 ^ POLYNOMIAL & {32{remainder[31]}};
            crc <= remainder;
        end
endmodule
`default_nettype wire
