`default_nettype none
// Converts a float32 to a rounded 24-bit drive. Values with an exponent of at least
// `exponent_limit` are clipped, as are infinities and NaNs. Latency: 2 cycles.
module float_to_drive (
    input  wire         clk,
    input  wire         enable,
    input  wire [31:0]  value,
    input  wire [7:0]   exponent_limit,
    output logic [23:0] drive,
    output logic        clipped
);
    logic [23:0] doubled_magnitude;
    logic negative, overflow;

    always_ff @(posedge clk)
        if (enable) begin : stages
            logic [8:0] shift;
            logic [23:0] magnitude;

            shift = 9'(exponent_limit) - 9'(value[30:23]) - 1'b1;
            doubled_magnitude <= shift[7:5] != '0 ? '0 : {1'b1, value[22:0]} >> shift[4:0];
            {negative, overflow} <= {value[31], shift[8]};

            magnitude = overflow || doubled_magnitude == '1 ? 24'h7FFFFF
                      : (doubled_magnitude >> 1) + 24'(doubled_magnitude[0]);
            drive <= negative ? -magnitude : magnitude;
            clipped <= overflow;
        end
endmodule
`default_nettype wire
