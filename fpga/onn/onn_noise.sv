`default_nettype none
// Triangular noise for the optimisation mode: the difference of two bytes of a xorshift32 generator,
// times `amplitude` / 256. Latency from `advance`: 3 cycles.
module onn_noise (
    input  wire                clk,
    input  wire                rst,
    input  wire                load,
    input  wire [31:0]         seed,
    input  wire                advance,
    input  wire [9:0]          amplitude,
    output logic signed [10:0] noise
);
    logic [31:0] state;
    logic signed [8:0] sample;

    wire [31:0] first_mix = state ^ (state << 13);
    wire [31:0] second_mix = first_mix ^ (first_mix >> 17);
    wire signed [18:0] product = $signed({{10{sample[8]}}, sample}) * $signed({9'b0, amplitude});
    wire [7:0] unused_fraction = product[7:0];

    always_ff @(posedge clk) begin
        if (advance) state <= second_mix ^ (second_mix << 5);
        if (load) state <= seed;
        if (rst) state <= '0;
        sample <= {1'b0, state[7:0]} - {1'b0, state[15:8]};
        noise <= product[18:8];
    end
endmodule
`default_nettype wire
