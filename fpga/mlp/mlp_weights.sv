`default_nettype none
// The update unit: one 24-bit weight per beat. The first cycle scales `gradient` by the learning
// rate; the second adds it to the beat's weight, with saturation, and outputs the high 16 bits.
// verilator tracing_off
module mlp_weights #(
    parameter int BEATS = 32,
    parameter int BEAT_BITS = BEATS > 1 ? $clog2(BEATS) : 1
) (
    input  wire                 clk,

    input  wire                 gradient_valid,
    input  wire signed [31:0]   gradient,
    input  wire [4:0]           shift,  // at least 1

    input  wire                 valid,
    input  wire                 update_valid,  // `gradient_valid` delayed by 1 cycle
    input  wire [BEAT_BITS-1:0] beat,
    output logic signed [15:0]  weight_msbs,

    input  wire                 load,
    input  wire [23:0]          load_data,
    output wire [23:0]          weight
);
    logic [23:0] weights[BEATS];
    logic signed [31:0] scaled_gradient;  // 1 fractional bit

    assign weight = weights[beat];

    always_ff @(posedge clk) begin
        if (gradient_valid) scaled_gradient <= gradient >>> (shift - 1'b1);
        if (valid || load) begin : update
            logic signed [31:0] sum;
            logic [23:0] next_weight;

            sum = 32'($signed(weight));
            if (update_valid)
                sum = sum + (scaled_gradient >>> 1) + $signed(32'(scaled_gradient[0]));
            next_weight = sum[31:23] == {9{sum[31]}} ? sum[23:0] : {sum[31], {23{!sum[31]}}};
            weights[beat] <= load ? load_data : next_weight;
            weight_msbs <= next_weight[23:8];
        end
    end
endmodule
// verilator tracing_on
`default_nettype wire
