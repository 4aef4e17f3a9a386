`default_nettype none
// The cores behind an SPI slave. A transfer's first byte selects a frame or a thesis packet.
module spi_device #(
    parameter int BOARD = 0,
    parameter int CLOCK_HZ = 24_000_000,
    parameter int STNO_LANES = 1,
    parameter int MLP_LAYERS = 0,
    parameter int MLP_INPUTS = 32,
    parameter int MLP_HIDDEN = 32,
    parameter int MLP_OUTPUTS = 32,
    parameter int MLP_FOLD = 32,
    parameter int ONN_NEURONS = 64,
    parameter int ONN_LANES = 1
) (
    input  wire       clk,
    input  wire       rst,

    input  wire       sck,
    input  wire       cs_n,
    input  wire       mosi,
    output wire       miso,
    input  wire       thesis_switch,  // acts as THESIS.enabled, for a host that sends no frames

    input  wire [3:0] switches,
    input  wire [3:0] buttons,
    output wire [7:0] leds
);
    logic rx_valid, is_first_byte, idle, is_frame, thesis_selected, stray_transfer;
    logic [7:0] data, frames_byte, packets_byte;
    logic [31:0] thesis;

    logic frames_busy, frames_valid, frames_write, frames_dropped;
    logic packets_busy, packets_valid, packets_write, packet_broken;
    logic [7:0] frames_address, packets_address;
    logic [31:0] frames_data, packets_data, read_data;
    logic ready, refused;

    synchroniser switch_synchroniser (
        .clk, .async_in(thesis_switch), .synchronised(thesis_selected));

    wire unused_thesis = ^(thesis & ~regs::THESIS_MASK);
    wire packets_enabled = STNO_LANES > 0 && (thesis_selected || thesis[regs::THESIS_ENABLED]);
    wire frame_start = rx_valid && is_first_byte && data[7:4] == regs::SPI_SELECT[7:4];
    wire packet_start =
        rx_valid && is_first_byte && !frame_start && packets_enabled && !frames_busy;

    always_ff @(posedge clk) begin
        if (rx_valid && is_first_byte || idle) is_frame <= frame_start;
        stray_transfer <= rx_valid && is_first_byte && !frame_start && !packet_start;
    end

    spi_slave slave (.tx_byte(is_frame ? frames_byte : packets_byte), .*);

    // A transfer of either type terminates an incomplete transfer of the other.
    wire body_byte_valid = rx_valid && !is_first_byte;
    wire transfer_end = idle || rx_valid && is_first_byte;

    spi_frames frames (
        .transfer_start(frame_start), .rx_valid(body_byte_valid), .idle(transfer_end),
        .tx_byte(frames_byte), .dropped(frames_dropped), .start_enable(!packets_busy),
        .busy(frames_busy), .valid(frames_valid), .write(frames_write), .address(frames_address),
        .write_data(frames_data), .*);

    thesis_exchange packets (
        .drive_exponent(thesis[regs::THESIS_DRIVE_EXPONENT+:8]),
        .response_exponent(thesis[regs::THESIS_RESPONSE_EXPONENT+:8]),
        .negative(thesis[regs::THESIS_NEGATIVE]),
        .transfer_start(packet_start), .rx_valid(body_byte_valid), .idle(transfer_end),
        .tx_byte(packets_byte), .packet_error(packet_broken),
        .busy(packets_busy), .valid(packets_valid), .write(packets_write),
        .address(packets_address), .write_data(packets_data), .*);

    // At most one bus master is busy. The request and the response are both registered so that the
    // bus, which is the critical path, meets timing on slow FPGAs.
    logic map_valid, map_write, map_ready, map_refused;
    logic [7:0] map_address;
    logic [31:0] map_write_data, map_read_data;

    always_ff @(posedge clk) begin
        {map_write, map_address, map_write_data} <=
            packets_valid ? {packets_write, packets_address, packets_data}
                          : {frames_write, frames_address, frames_data};
        map_valid <= !rst && (map_valid ? !map_ready : (frames_valid || packets_valid) && !ready);
        {ready, refused, read_data} <= {map_valid && map_ready, map_refused, map_read_data};
    end

    cores #(
        .MLP_LAYERS(MLP_LAYERS), .MLP_INPUTS(MLP_INPUTS), .MLP_HIDDEN(MLP_HIDDEN),
        .MLP_OUTPUTS(MLP_OUTPUTS), .MLP_FOLD(MLP_FOLD),
        .BOARD(BOARD), .CLOCK_HZ(CLOCK_HZ), .STNO_LANES(STNO_LANES), .ONN_NEURONS(ONN_NEURONS),
        .ONN_LANES(ONN_LANES), .HAS_SPI(1), .HAS_PANEL(1)
    ) register_map (
        .valid(map_valid), .write(map_write), .address(map_address), .write_data(map_write_data),
        .ready(map_ready), .refused(map_refused), .read_data(map_read_data),
        .frame_dropped(frames_dropped || stray_transfer), .*);
endmodule
`default_nettype wire
