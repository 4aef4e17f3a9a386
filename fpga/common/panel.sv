`default_nettype none
// Switches and buttons. Button 0 is the ONN paper's learn button: its presses are counted, so that
// none is lost at a long poll interval.
module panel #(
    parameter int CLOCK_HZ = 50_000_000
) (
    input  wire        clk,
    input  wire        rst,
    input  wire [3:0]  switches,
    input  wire [3:0]  buttons,
    output logic [3:0] switch_levels,
    output logic [3:0] button_levels,
    output logic [7:0] learn_press_count
);
    localparam int DEBOUNCE_BITS = $clog2(CLOCK_HZ / 200);  // 5 to 10 ms

    logic [DEBOUNCE_BITS:0] debounce_count;
    logic pressed;

    synchroniser #(.WIDTH(8)) input_synchroniser (
        .clk, .async_in({buttons, switches}), .synchronised({button_levels, switch_levels}));

    always_ff @(posedge clk) begin
        if (rst || button_levels[0] == pressed) debounce_count <= '0;
        else debounce_count <= debounce_count + 1'b1;

        if (rst) begin
            pressed <= 1'b0;
            learn_press_count <= '0;
        end else if (debounce_count[DEBOUNCE_BITS] && button_levels[0] != pressed) begin
            pressed <= !pressed;
            if (!pressed) learn_press_count <= learn_press_count + 1'b1;
        end
    end
endmodule
`default_nettype wire
