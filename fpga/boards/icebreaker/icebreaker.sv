`default_nettype none
// iCEBreaker (iCE40UP5K): a one-lane STNO and a 64-neuron ONN, on the on-board FT2232H.
//
// The SPI lines are shared with the flash, so chip select is ADBUS3, the red LED's pin, and MISO is
// tri-stated while it is high. PANEL counts the button's presses, and the green LED is bit 0 of
// LEDS.
module icebreaker #(
    parameter int STNO_LANES = 1,
    parameter int ONN_NEURONS = 64,
    parameter int ONN_LANES = 1
) (
    input  wire clk_12mhz,
    input  wire sck,
    input  wire cs_n,
    input  wire mosi,
    output wire miso,
    input  wire thesis_n,  // low selects the thesis protocol
    input  wire button_n,
    output wire green_n
);
    logic clk, locked, rst, miso_data;
    logic [6:0] unused_leds;
    logic green;

    // 12 MHz x 64 / 32
    SB_PLL40_PAD #(
        .FEEDBACK_PATH("SIMPLE"), .DIVR(4'd0), .DIVF(7'd63), .DIVQ(3'd5), .FILTER_RANGE(3'd1)
    ) pll (.PACKAGEPIN(clk_12mhz), .PLLOUTGLOBAL(clk), .LOCK(locked), .RESETB(1'b1), .BYPASS(1'b0));

    power_on_reset reset (.clk, .request(!locked), .rst);

    spi_device #(
        .BOARD(32'(regs::BOARD_ICEBREAKER)), .CLOCK_HZ(24_000_000), .STNO_LANES(STNO_LANES),
        .ONN_NEURONS(ONN_NEURONS), .ONN_LANES(ONN_LANES)
    ) device (
        .miso(miso_data), .thesis_switch(!thesis_n), .switches(4'b0), .buttons({3'b0, !button_n}),
        .leds({unused_leds, green}), .*);

    assign miso = cs_n ? 1'bz : miso_data;
    assign green_n = !green;
endmodule
`default_nettype wire
