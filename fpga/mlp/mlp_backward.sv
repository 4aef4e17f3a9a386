`default_nettype none
// The final stages of the backward unit, for one input of a beat: sums the neurons' products, and
// multiplies by the derivative of the sigmoid that produced that input. Latency: 4 cycles.
module mlp_backward #(
    parameter int NEURONS = 32,
    parameter int PRODUCT_FRACTION = 19
) (
    input  wire                  clk,
    input  wire [3:0]            valid,  // indexed by stage
    input  wire [32*NEURONS-1:0] products0,
    input  wire signed [15:0]    slope2,  // 16 fractional bits
    output wire [15:0]           delta4   // 9 fractional bits
);
    localparam int SUM_BITS = 33 + $clog2(NEURONS);

    logic signed [SUM_BITS-1:0] sum1;
    logic signed [15:0] error2;  // 7 fractional bits
    logic signed [31:0] delta3;

    always_ff @(posedge clk) begin
        if (valid[0]) begin : accumulate
            logic signed [SUM_BITS-1:0] total;

            total = '0;
            for (int i = 0; i < NEURONS; i++)
                total = total + SUM_BITS'($signed(products0[32*i+:32]));
            sum1 <= total;
        end
        if (valid[2]) delta3 <= error2 * slope2;
    end

    mlp_narrow #(.WIDE_BITS(SUM_BITS), .SHIFT(PRODUCT_FRACTION - 7)) error (
        .clk, .valid(valid[1]), .wide_value(sum1), .narrow_value(error2));
    mlp_narrow #(.SHIFT(7 + 16 - 9)) delta (
        .clk, .valid(valid[3]), .wide_value(delta3), .narrow_value(delta4));
endmodule
`default_nettype wire
