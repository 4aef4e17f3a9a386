`default_nettype none
// The cores behind an AXI4-Lite slave.
module axi_device #(
    parameter int BOARD = 0,
    parameter int CLOCK_HZ = 50_000_000,
    parameter int STNO_LANES = 1,
    parameter int MLP_LAYERS = 0,
    parameter int MLP_INPUTS = 32,
    parameter int MLP_HIDDEN = 32,
    parameter int MLP_OUTPUTS = 32,
    parameter int MLP_FOLD = 32,
    parameter int ONN_NEURONS = 15,
    parameter int ONN_LANES = 15,
    parameter bit ONN_PHASES_IN_LUTS = 0,
    parameter bit REPORT_SLVERR = 1
) (
    input  wire        clk,
    input  wire        rst,

    input  wire        awvalid,
    output wire        awready,
    input  wire [11:0] awaddr,
    input  wire        wvalid,
    output wire        wready,
    input  wire [31:0] wdata,
    input  wire [3:0]  wstrb,
    output wire        bvalid,
    input  wire        bready,
    output wire [1:0]  bresp,
    input  wire        arvalid,
    output wire        arready,
    input  wire [11:0] araddr,
    output wire        rvalid,
    input  wire        rready,
    output wire [31:0] rdata,
    output wire [1:0]  rresp,

    input  wire [3:0]  switches,
    input  wire [3:0]  buttons,
    output wire [7:0]  leds
);
    logic valid, write, ready, refused;
    logic [7:0] address;
    logic [31:0] write_data, read_data, unused_thesis;

    axi_slave #(.REPORT_SLVERR(REPORT_SLVERR)) slave (.*);

    cores #(
        .MLP_LAYERS(MLP_LAYERS), .MLP_INPUTS(MLP_INPUTS), .MLP_HIDDEN(MLP_HIDDEN),
        .MLP_OUTPUTS(MLP_OUTPUTS), .MLP_FOLD(MLP_FOLD),
        .BOARD(BOARD), .CLOCK_HZ(CLOCK_HZ), .STNO_LANES(STNO_LANES), .ONN_NEURONS(ONN_NEURONS),
        .ONN_LANES(ONN_LANES), .ONN_PHASES_IN_LUTS(ONN_PHASES_IN_LUTS), .HAS_PANEL(1)
    ) register_map (
        .frame_dropped(1'b0), .packet_broken(1'b0), .packets_busy(1'b0), .thesis(unused_thesis),
        .*);
endmodule
`default_nettype wire
