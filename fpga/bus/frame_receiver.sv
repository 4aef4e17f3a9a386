`default_nettype none
// Buffers an incoming frame, and accepts it only if it is complete, its CRC is valid and its
// sequence number is `expected_sequence`. Corrupt and retransmitted frames therefore have no
// effect. After a reset only FRAME_OPEN is accepted, which initialises the sequence number.
module frame_receiver (
    input  wire        clk,
    input  wire        rst,

    input  wire        transfer_start,  // of a transfer that may contain a frame
    input  wire        rx_valid,        // a subsequent byte of that transfer
    input  wire [7:0]  data,
    input  wire        idle,
    input  wire        buffer_available,

    output logic       store,
    output logic [9:0] store_address,
    output logic       accepted,
    output logic [1:0] slot,  // reply buffer index of the accepted frame
    output logic       session_open,
    output logic       dropped
);
    localparam int HEADER_BYTES = 8, CRC_BYTES = 4;

    logic receiving, validating, storing, is_open_frame;
    logic [10:0] byte_index, last_byte_index;
    logic [31:0] sequence_number, expected_sequence, crc;

    crc32 checksum (.clk, .clear(transfer_start), .data_valid(rx_valid), .data, .crc);

    wire [15:0] payload_length = {last_byte_index[7:0], data};  // valid at byte_index 7
    logic header_error;
    always_comb
        case (byte_index)
            0: header_error = data != regs::FRAME_OPEN && data != regs::FRAME_REQUEST;
            5: header_error = data != '0;
            7: header_error =
                payload_length > (is_open_frame ? '0 : 16'(regs::SPI_BUFFER_BYTES - HEADER_BYTES));
            default: header_error = 1'b0;
        endcase

    assign store = rx_valid && receiving && storing && !byte_index[10];
    assign store_address = byte_index[9:0];
    assign slot = sequence_number[1:0];

    always_ff @(posedge clk) begin
        {validating, accepted, dropped} <= '0;

        if (rx_valid && receiving) begin
            byte_index <= byte_index + 1'b1;
            if (byte_index == 0) is_open_frame <= data == regs::FRAME_OPEN;
            if (byte_index <= 4) sequence_number <= {sequence_number[23:0], data};
            if (byte_index == 6) last_byte_index <= 11'(data);
            if (byte_index == 7)
                last_byte_index <= 11'(payload_length) + 11'(HEADER_BYTES + CRC_BYTES - 1);
            if (byte_index > 7 && byte_index == last_byte_index) {receiving, validating} <= 2'b01;
            // A zero frame type only polls for a reply, and is not an error.
            if (header_error) {receiving, dropped} <= {1'b0, byte_index != 0 || data != '0};
        end else if (transfer_start || idle) begin
            dropped <= receiving && byte_index != 0;
            receiving <= transfer_start;
            storing <= buffer_available;
            byte_index <= '0;
        end

        if (validating) begin
            if (crc != '0) dropped <= 1'b1;
            else if (storing
                     && (is_open_frame || session_open && sequence_number == expected_sequence))
                accepted <= 1'b1;
        end
        if (accepted) {session_open, expected_sequence} <= {1'b1, sequence_number + 1'b1};

        if (rst) {receiving, validating, accepted, dropped, session_open} <= '0;
    end
endmodule
`default_nettype wire
