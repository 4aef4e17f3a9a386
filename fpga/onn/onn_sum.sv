`default_nettype none
// One word's partial sum of a neuron's input: the sum over lanes of w x(tick), where x is +1 for
// the 8 ticks from a neuron's phase and -1 for the other 8. Latency from `phases`: 3 enabled
// cycles.
module onn_sum #(
    parameter int LANES = 15,
    parameter int SUM_BITS = 10
) (
    input  wire                 clk,
    input  wire                 enable,
    input  wire [2:0]           tick,
    input  wire [5*LANES-1:0]   phases,   // {in use, phase}
    input  wire [5*LANES-1:0]   weights,  // 1 cycle after `phases`
    output logic [SUM_BITS-1:0] sum       // two's complement
);
    localparam int GROUP_SIZE = LANES < 6 ? LANES : 6;
    localparam int GROUP_COUNT = (LANES + GROUP_SIZE - 1) / GROUP_SIZE;

    logic [LANES-1:0] in_use, negative;
    logic [8*GROUP_COUNT-1:0] partial_sums;

    // -w is ~w + 1. Each term is biased by 16, so that the adders are unsigned.
    always_ff @(posedge clk)
        if (enable) begin : stages
            logic [7:0] group_sum;
            logic [SUM_BITS-1:0] total;

            for (int n = 0; n < LANES; n++) begin
                in_use[n] <= phases[5*n+4];
                negative[n] <= phases[5*n+4] && phases[5*n+3] != (tick < phases[5*n+:3]);
            end

            for (int g = 0; g < GROUP_COUNT; g++) begin
                group_sum = '0;
                for (int n = g * GROUP_SIZE; n < (g + 1) * GROUP_SIZE && n < LANES; n++)
                    group_sum += {3'b0, weights[5*n+:5] & {5{in_use[n]}} ^ {5{negative[n]}} ^ 5'd16}
                               + 8'(negative[n]);
                partial_sums[8*g+:8] <= group_sum;
            end

            total = SUM_BITS'(-16 * LANES);
            for (int g = 0; g < GROUP_COUNT; g++) total += SUM_BITS'(partial_sums[8*g+:8]);
            sum <= total;
        end
endmodule
`default_nettype wire
