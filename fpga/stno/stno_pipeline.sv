`default_nettype none
// Computes responses from drive samples: interpolation, LANES weighted square roots, summation and
// integration. A sample takes ceil(K / LANES) cycles; with fewer than 8 lanes, at least 4.
module stno_pipeline #(
    parameter int LANES = 1
) (
    input  wire               clk,
    input  wire               rst,
    input  wire               enable,  // may be low while the pipeline is empty

    input  wire [8:0]         sub_steps,
    input  wire signed [31:0] offset,
    input  wire [29:0]        rate,
    input  wire [15:0]        gain,
    input  wire               mirror,
    input  wire               weights_rewind,
    input  wire               weight_write,
    input  wire [15:0]        weight_data,

    input  wire               restart,
    input  wire               resume,
    input  wire [23:0]        resume_response,

    input  wire               drive_valid,
    output logic              drive_ready,
    input  wire signed [23:0] drive,
    output logic              response_valid,
    output logic [23:0]       response
);
    localparam bit PIPELINED = LANES < 8;
    localparam int ROUND_COUNT = (regs::STNO_MOST_SUB_STEPS + LANES - 1) / LANES;
    localparam int ROUND_BITS = ROUND_COUNT > 1 ? $clog2(ROUND_COUNT) : 1;
    localparam int LANE_BITS = LANES > 1 ? $clog2(LANES) : 1;
    // Latencies in cycles from a round to its weight lookup, terms, sum and the sample's total.
    localparam int LOOKUP_STAGE = 7, TERMS_STAGE = 9, SUM_STAGE = 10, TOTAL_STAGE = 11;

    logic round_valid, round_is_first_output, round_is_last;
    logic [8:0] active_lane_count;
    logic signed [32:0] base;
    logic signed [24:0] step;

    stno_interpolate #(.LANES(LANES), .MIN_CYCLES(PIPELINED ? 4 : 1)) interpolate (
        .start(rst || restart || resume), .compute_first_output(!resume), .*);

    // Bit n belongs to the round issued n cycles earlier.
    logic [TOTAL_STAGE:1] valid, first_output, last;
    logic [ROUND_BITS-1:0] round, weight_round;
    logic [LANE_BITS-1:0] weight_lane;

    always_ff @(posedge clk) begin
        valid <= {valid[TOTAL_STAGE-1:1], round_valid};
        first_output <= {first_output[TOTAL_STAGE-1:1], round_valid && round_is_first_output};
        last <= {last[TOTAL_STAGE-1:1], round_valid && round_is_last};
        if (valid[LOOKUP_STAGE])
            round <= last[LOOKUP_STAGE] || first_output[LOOKUP_STAGE] ? '0 : round + 1'b1;
        if (rst) {valid, first_output, last, round} <= '0;

        if (rst || weights_rewind) begin
            {weight_round, weight_lane} <= '0;
        end else if (weight_write) begin
            weight_lane <= weight_lane + 1'b1;
            if (weight_lane == LANE_BITS'(LANES - 1)) begin
                weight_lane <= '0;
                weight_round <= weight_round + 1'b1;
            end
        end
    end

    (* mem2reg *) logic [27:0] terms[LANES];
    genvar n;
    generate
        for (n = 0; n < LANES; n++) begin : lanes
            stno_lane #(
                .LANE(n), .LANES(LANES), .ROUND_COUNT(ROUND_COUNT), .ROUND_BITS(ROUND_BITS)
            ) lane (
                .active(active_lane_count > 9'(n)),
                .use_gain(first_output[LOOKUP_STAGE+1]),
                .term(terms[n]),
                .weight_write(weight_write && weight_lane == LANE_BITS'(n)),
                .*);
        end
    endgenerate

    logic [27:0] sum, total;
    logic total_is_partial;

    always_ff @(posedge clk) begin
        if (valid[TERMS_STAGE]) begin : add_terms
            logic [27:0] partial_sum;
            partial_sum = '0;
            for (int i = 0; i < LANES; i++) partial_sum += terms[i];
            sum <= partial_sum;
        end
        if (valid[SUM_STAGE]) begin
            total <= sum + (total_is_partial ? total : '0);
            total_is_partial <= !last[SUM_STAGE] && !first_output[SUM_STAGE];
        end
        if (rst) total_is_partial <= 1'b0;
    end

    stno_integrate #(.PIPELINED(PIPELINED)) integrate (
        .load(resume || valid[TOTAL_STAGE] && first_output[TOTAL_STAGE]),
        .load_value(first_output[TOTAL_STAGE] ? total[27:4] : resume_response),
        .target_valid(last[TOTAL_STAGE]),
        .target(total[27:4]),
        .*);
endmodule
`default_nettype wire
