`default_nettype none
// One sub-step per cycle: term = weight sqrt(base + (LANE + 1) step), with 12 fractional bits. A
// negative radicand (below the threshold) is replaced by 0, or by its magnitude if `mirror` is set.
// Latency: 9 enabled cycles. The lane stores the weights of the sub-steps assigned to it.
module stno_lane #(
    parameter int LANE = 0,
    parameter int LANES = 1,
    parameter int ROUND_COUNT = 256,
    parameter int ROUND_BITS = 8
) (
    input  wire                  clk,
    input  wire                  enable,
    input  wire                  active,
    input  wire                  mirror,
    input  wire signed [32:0]    base,
    input  wire signed [24:0]    step,

    input  wire [ROUND_BITS-1:0] round,     // 7 cycles after `base`
    input  wire                  use_gain,  // 8 cycles after `base`
    input  wire [15:0]           gain,
    output logic [27:0]          term,

    input  wire                  weight_write,
    input  wire [ROUND_BITS-1:0] weight_round,
    input  wire [15:0]           weight_data
);
    (* no_rw_check *) logic [15:0] weights[ROUND_COUNT];
    initial
        for (int i = 0; i < ROUND_COUNT; i++)
            weights[i] = 16'(regs::STNO_INITIAL_WEIGHTS >> 16 * (i * LANES + LANE));

    logic signed [32:0] value;
    logic [31:0] radicand;
    logic [23:0] root;
    logic [15:0] weight;

    wire [15:0] factor = LANE == 0 && use_gain ? gain : weight;

    stno_root square_root (.*);

    always_ff @(posedge clk) begin
        if (weight_write) weights[weight_round] <= weight_data;
        if (enable) begin
            value  <= active ? base + 33'(step) * 33'(LANE + 1) : 33'sd0;
            radicand <=
                value[32] && !mirror ? '0 : (value[31:0] ^ {32{value[32]}}) + 32'(value[32]);
            weight <= weights[round];
            term   <= 28'(40'(root) * 40'(factor) >> 12);
        end
    end
endmodule
`default_nettype wire
