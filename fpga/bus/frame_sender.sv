`default_nettype none
// Generates the MISO bytes of a framed transfer: the status, then the requested reply, if it is
// ready, and its CRC. Zero padding follows.
module frame_sender (
    input  wire        clk,
    input  wire        transfer_start,
    input  wire        rx_valid,
    input  wire        reply_ready,  // sampled at `transfer_start`
    input  wire        busy,
    input  wire        session_open,

    output logic [9:0] reply_address,
    input  wire [7:0]  reply_byte,  // latency: 1 cycle
    output logic [7:0] tx_byte
);
    localparam int HEADER_BYTES = 8;

    logic sending, in_crc;
    logic [9:0] last_address;
    logic [31:0] crc;

    // Updating the CRC with its own most significant byte shifts it left by 8 bits.
    wire [7:0] next_byte = in_crc ? crc[31:24] : reply_byte;
    crc32 checksum (.clk, .clear(transfer_start), .data_valid(rx_valid), .data(next_byte), .crc);

    wire unused_crc = ^crc[23:0];
    wire [9:0] next_last_address =
        reply_address == 7 ? {last_address[9:8], reply_byte} + 10'(HEADER_BYTES - 1) : last_address;

    always_ff @(posedge clk)
        if (transfer_start) begin
            tx_byte <= regs::SPI_STATUS | (reply_ready ? regs::SPI_REPLY_READY : '0)
                     | (busy ? regs::SPI_BUSY : '0) | (session_open ? regs::SPI_OPENED : '0);
            {sending, in_crc, reply_address} <= {reply_ready, 11'b0};
        end else if (rx_valid) begin
            tx_byte <= sending ? next_byte : '0;
            reply_address <= reply_address + 1'b1;
            last_address <= reply_address == 6 ? {reply_byte[1:0], 8'b0} : next_last_address;
            if (reply_address >= 7 && reply_address == next_last_address) in_crc <= 1'b1;
        end
endmodule
`default_nettype wire
