`default_nettype none
// The framed protocol over SPI, as a three-stage pipeline: frame n is received while frame n - 1
// executes and reply n - 2 is transmitted. The last four replies are buffered, so the host can
// request a corrupted reply again.
module spi_frames (
    input  wire         clk,
    input  wire         rst,

    input  wire         transfer_start,
    input  wire         rx_valid,
    input  wire [7:0]   data,
    input  wire         idle,
    output logic [7:0]  tx_byte,
    output logic        dropped,

    input  wire         start_enable,
    output logic        busy,
    output logic        valid,
    output logic        write,
    output logic [7:0]  address,
    output logic [31:0] write_data,
    input  wire         ready,
    input  wire         refused,
    input  wire [31:0]  read_data
);
    localparam int BUFFER_BYTES = regs::SPI_BUFFER_BYTES;

    logic store, accepted, session_open, running, finished, reply_write;
    logic [9:0] store_address, request_address, reply_write_address, reply_read_address;
    logic [7:0] request_byte, reply_write_data, reply_read_data;
    logic [1:0] slot, requested_slot, slot0, slot1;
    logic [1:0] stored_count, completed_count;  // modulo 4; bit 0 selects the request buffer
    logic [regs::SPI_WINDOW-1:0] replies_ready;

    wire [1:0] running_slot = completed_count[0] ? slot1 : slot0;
    assign busy = stored_count != completed_count;

    frame_receiver receiver (.buffer_available(stored_count - completed_count != 2'd2), .*);

    ram #(.WIDTH(8), .DEPTH(2 * BUFFER_BYTES)) requests (
        .clk,
        .write(store), .write_address({stored_count[0], store_address}), .write_data(data),
        .read(1'b1), .read_address({completed_count[0], request_address}),
        .read_data(request_byte));

    frame_executor executor (
        .start(busy && start_enable), .reply_address(reply_write_address),
        .reply_byte(reply_write_data), .*);

    ram #(.WIDTH(8), .DEPTH(regs::SPI_WINDOW * BUFFER_BYTES)) replies (
        .clk,
        .write(reply_write), .write_address({running_slot, reply_write_address}),
        .write_data(reply_write_data),
        .read(1'b1), .read_address({requested_slot, reply_read_address}),
        .read_data(reply_read_data));

    frame_sender sender (
        .reply_ready(replies_ready[data[1:0]]), .reply_address(reply_read_address),
        .reply_byte(reply_read_data),
        .*);

    always_ff @(posedge clk) begin
        if (transfer_start) requested_slot <= data[1:0];
        if (running) replies_ready[running_slot] <= finished;
        if (finished) completed_count <= completed_count + 1'b1;
        if (accepted) begin
            if (stored_count[0]) slot1 <= slot;
            else slot0 <= slot;
            replies_ready[slot] <= 1'b0;
            stored_count <= stored_count + 1'b1;
        end
        if (rst) begin
            {stored_count, completed_count} <= '0;
            replies_ready <= '0;
        end
    end
endmodule
`default_nettype wire
