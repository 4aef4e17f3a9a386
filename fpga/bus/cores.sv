`default_nettype none
// The complete register map: the system block and the cores that the parameters enable.
//
// Bus protocol: a master holds `valid`, `write`, `address` and `write_data` until the clock edge at
// which `ready` is high. `refused` and `read_data` are sampled at that edge. Every access completes
// within 300 cycles, and a refused access modifies only FAULT. Assert `rst` for two cycles.
module cores #(
    parameter int BOARD = 0,
    parameter int CLOCK_HZ = 50_000_000,
    parameter int STNO_LANES = 1,    // 0 omits the STNO
    parameter int ONN_NEURONS = 15,  // 0 omits the ONN
    parameter int ONN_LANES = 15,
    parameter bit ONN_PHASES_IN_LUTS = 0,
    parameter int MLP_LAYERS = 0,  // hidden layer count; 0 omits the MLP
    parameter int MLP_INPUTS = 32,
    parameter int MLP_HIDDEN = 32,
    parameter int MLP_OUTPUTS = 32,
    parameter int MLP_FOLD = 32,
    parameter int MLP_CLOCK_GATING = 0,
    parameter bit HAS_SPI = 0,
    parameter bit HAS_PANEL = 0
) (
    input  wire         clk,
    input  wire         rst,

    input  wire         valid,
    input  wire         write,
    input  wire [7:0]   address,
    input  wire [31:0]  write_data,
    output logic        ready,
    output logic        refused,
    output logic [31:0] read_data,

    input  wire [3:0]   switches,
    input  wire [3:0]   buttons,
    output logic [7:0]  leds,

    input  wire         frame_dropped,
    input  wire         packet_broken,
    input  wire         packets_busy,  // a thesis packet is in progress: the STNO mirrors
    output logic [31:0] thesis
);
    logic system_refused, stno_ready, stno_refused, onn_ready, onn_refused, mlp_ready, mlp_refused;
    logic [31:0] system_data, stno_data, onn_data, mlp_data;

    system_registers #(
        .BOARD(BOARD), .CLOCK_HZ(CLOCK_HZ), .STNO_LANES(STNO_LANES), .ONN_NEURONS(ONN_NEURONS),
        .ONN_LANES(ONN_LANES), .HAS_MLP(MLP_LAYERS > 0), .HAS_SPI(HAS_SPI), .HAS_PANEL(HAS_PANEL)
    ) system (
        .access_error(valid && ready && refused),
        .refused(system_refused), .read_data(system_data), .*);

    generate
        if (STNO_LANES > 0) begin : with_stno
            stno_core #(.LANES(STNO_LANES)) stno (
                .ready(stno_ready), .refused(stno_refused), .read_data(stno_data),
                .force_mirror(packets_busy), .*);
        end else begin : without_stno
            wire unused_packets_busy = packets_busy;
            assign {stno_ready, stno_refused, stno_data} = {2'b11, 32'b0};
        end

        if (ONN_NEURONS > 0) begin : with_onn
            onn_core #(
                .NEURONS(ONN_NEURONS), .LANES(ONN_LANES), .PHASES_IN_LUTS(ONN_PHASES_IN_LUTS)
            ) onn (.ready(onn_ready), .refused(onn_refused), .read_data(onn_data), .*);
        end else begin : without_onn
            assign {onn_ready, onn_refused, onn_data} = {2'b11, 32'b0};
        end

        if (MLP_LAYERS > 0) begin : with_mlp
            mlp_core #(
                .INPUTS(MLP_INPUTS), .HIDDEN(MLP_HIDDEN), .LAYERS(MLP_LAYERS),
                .OUTPUTS(MLP_OUTPUTS), .FOLD(MLP_FOLD), .CLOCK_GATING(MLP_CLOCK_GATING > 0)
            ) mlp (.ready(mlp_ready), .refused(mlp_refused), .read_data(mlp_data), .*);
        end else begin : without_mlp
            assign {mlp_ready, mlp_refused, mlp_data} = {2'b11, 32'b0};
        end
    endgenerate

    // A block reads as zero outside its address range.
    assign read_data = system_data | stno_data | onn_data | mlp_data;

    wire mapped = write ? regs::WRITABLE[address] : regs::READABLE[address];

    always_comb begin
        case (8'(address[7:5]))
            regs::BLOCK_SYSTEM: {ready, refused} = {1'b1, system_refused};
            regs::BLOCK_STNO: {ready, refused} = {stno_ready, stno_refused};
            regs::BLOCK_ONN: {ready, refused} = {onn_ready, onn_refused};
            regs::BLOCK_MLP: {ready, refused} = {mlp_ready, mlp_refused};
            default: {ready, refused} = 2'b11;
        endcase
        if (!mapped) {ready, refused} = 2'b11;
    end
endmodule
`default_nettype wire
