`default_nettype none
// root = 256 sqrt(radicand), to a relative error of 1e-5 or 1 LSB. Latency: 6 enabled cycles.
//
// An even left shift normalises the radicand to [1/4, 1), where a piecewise-linear lookup table
// gives its square root; a right shift by half as many bits denormalises the result.
module stno_root (
    input  wire         clk,
    input  wire         enable,
    input  wire [31:0]  radicand,
    output logic [23:0] root
);
    // floor(2^22 sqrt(index / 256)), computed bit by bit, since not every tool supports $sqrt.
    function automatic logic [22:0] compute_knot(input int index);
        logic [45:0] candidate;
        compute_knot = '0;
        for (int bit_index = 22; bit_index >= 0; bit_index--) begin
            candidate = 46'(compute_knot) | 46'd1 << bit_index;
            if (candidate * candidate <= 46'(index) << 36) compute_knot = candidate[22:0];
        end
    endfunction

    logic [35:0] segments[256];  // {intercept, slope}, as wide as one block RAM of most FPGAs
    initial
        for (int i = 0; i < 256; i++)
            segments[i] =
                i < 64 ? '0 : {22'(compute_knot(i)), 14'(compute_knot(i + 1) - compute_knot(i))};

    // A name's numeric suffix is its pipeline stage. Bits below the table's precision are
    // truncated.
    // verilator lint_off UNUSEDSIGNAL
    logic [31:0] scaled1, scaled2;
    logic [29:0] increment4;
    // verilator lint_on UNUSEDSIGNAL
    logic [1:0] shift1;
    logic [3:0] shift2, shift3, shift4, shift5;
    logic [35:0] segment3;
    logic [15:0] fraction3;
    logic [21:0] intercept4;
    logic [23:0] mantissa5;

    always_ff @(posedge clk)
        if (enable) begin : stages
            logic [1:0] zero_bytes, zero_pairs;

            zero_bytes =
                2'(radicand[31:24] == '0) + 2'(radicand[31:16] == '0) + 2'(radicand[31:8] == '0);
            scaled1 <= radicand << {zero_bytes, 3'b0};
            shift1 <= zero_bytes;

            zero_pairs = 2'(scaled1[31:30] == '0) + 2'(scaled1[31:28] == '0)
                       + 2'(scaled1[31:26] == '0);
            scaled2 <= scaled1 << {zero_pairs, 1'b0};
            shift2 <= {shift1, zero_pairs};

            segment3 <= segments[scaled2[31:24]];
            fraction3 <= scaled2[23:8];
            shift3 <= shift2;

            increment4 <= 30'(segment3[13:0]) * 30'(fraction3);
            intercept4 <= segment3[35:14];
            shift4 <= shift3;

            mantissa5 <= {intercept4, 2'b0} + 24'(increment4[29:14]);
            shift5 <= shift4;

            root <= mantissa5 >> shift5;
        end
endmodule
`default_nettype wire
