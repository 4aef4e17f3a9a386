`default_nettype none
// DE0-Nano (Cyclone IV EP4CE22): a four-lane STNO and a 256-neuron ONN, on SPI at header JP1.
// Switch 3 selects the thesis protocol, PANEL counts KEY0's presses, and KEY1 resets.
module de0_nano #(
    parameter int STNO_LANES = 4,
    parameter int ONN_NEURONS = 256,
    parameter int ONN_LANES = 8,
    parameter int MLP_LAYERS = 0,
    parameter int MLP_INPUTS = 4,
    parameter int MLP_HIDDEN = 4,
    parameter int MLP_OUTPUTS = 4,
    parameter int MLP_FOLD = 4
) (
    input  wire       clk,
    input  wire       sck,
    input  wire       cs_n,
    input  wire       mosi,
    output wire       miso,
    input  wire [3:0] switches,
    input  wire [1:0] keys_n,
    output wire [7:0] leds
);
    logic rst, miso_data;

    power_on_reset reset (.clk, .request(!keys_n[1]), .rst);

    spi_device #(
        .BOARD(32'(regs::BOARD_DE0_NANO)), .CLOCK_HZ(50_000_000), .STNO_LANES(STNO_LANES),
        .ONN_NEURONS(ONN_NEURONS), .ONN_LANES(ONN_LANES), .MLP_LAYERS(MLP_LAYERS),
        .MLP_INPUTS(MLP_INPUTS), .MLP_HIDDEN(MLP_HIDDEN), .MLP_OUTPUTS(MLP_OUTPUTS),
        .MLP_FOLD(MLP_FOLD)
    ) device (.miso(miso_data), .thesis_switch(switches[3]), .buttons({3'b0, !keys_n[0]}), .*);

    assign miso = cs_n ? 1'bz : miso_data;
endmodule
`default_nettype wire
