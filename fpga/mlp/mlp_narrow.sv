`default_nettype none
// Shifts right by SHIFT bits, rounding half up, and saturates to BITS. Latency: 1 cycle.
module mlp_narrow #(
    parameter int WIDE_BITS = 32,
    parameter int SHIFT = 8,
    parameter int BITS = 16
) (
    input  wire                        clk,
    input  wire                        valid,
    input  wire signed [WIDE_BITS-1:0] wide_value,
    output logic       [BITS-1:0]      narrow_value
);
    always_ff @(posedge clk)
        if (valid) begin : rounding
            logic signed [WIDE_BITS-1:0] rounded;

            rounded = ((wide_value >>> (SHIFT - 1)) + 1) >>> 1;
            if (rounded[WIDE_BITS-1:BITS-1] == {(WIDE_BITS - BITS + 1){rounded[WIDE_BITS-1]}})
                narrow_value <= rounded[BITS-1:0];
            else narrow_value <= {rounded[WIDE_BITS-1], {(BITS - 1){!rounded[WIDE_BITS-1]}}};
        end
endmodule
`default_nettype wire
