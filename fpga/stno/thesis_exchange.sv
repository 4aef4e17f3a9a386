`default_nettype none
// The thesis's SPI protocol. A packet is one flag byte, non-zero to start a waveform, and 100
// big-endian float32 drives; the previous packet's responses are transmitted simultaneously.
//
// The STNO processes each drive on reception, and its response overwrites the one just transmitted.
// The data has no checksum; `packet_error` reports the errors that are detectable. `busy` spans the
// computation of every sample, and selects the thesis's equation in the STNO.
module thesis_exchange (
    input  wire         clk,
    input  wire         rst,
    input  wire [7:0]   drive_exponent,
    input  wire [7:0]   response_exponent,
    input  wire         negative,

    input  wire         transfer_start,
    input  wire         rx_valid,
    input  wire [7:0]   data,
    input  wire         idle,
    output logic [7:0]  tx_byte,
    output logic        packet_error,

    output logic        busy,
    output logic        valid,
    output logic        write,
    output logic [7:0]  address,
    output logic [31:0] write_data,
    input  wire         ready,
    input  wire [31:0]  read_data
);
    localparam int PACKET_BYTES = 4 * regs::THESIS_PACKET_SAMPLES;

    typedef enum logic [2:0] {
        IDLE, SHIFT, ROUND, WRITE_DRIVE, READ_RESPONSE, NORMALISE, STORE
    } state_t;

    state_t state;
    logic receiving, restart_pending, restarting, sample_valid, clipped, error_pending;
    logic [8:0] byte_index, tx_address, store_address;
    logic [31:0] rx_word;
    logic [23:0] drive, mantissa;
    logic [7:0] exponent, stored_byte;

    float_to_drive convert (
        .clk, .enable(state == SHIFT || state == ROUND), .value(rx_word),
        .exponent_limit(drive_exponent),
        .drive, .clipped);

    ram #(.WIDTH(8), .DEPTH(512)) responses (
        .clk,
        .write(state == STORE), .write_address(store_address), .write_data(stored_byte),
        .read(1'b1), .read_address(tx_address), .read_data(tx_byte));

    wire unused_fraction = ^read_data[7:0];
    wire [31:0] response = {negative, exponent, mantissa[22:0]};
    assign stored_byte = response[{~store_address[1:0], 3'b0}+:8];

    assign busy = receiving || sample_valid || state != IDLE;
    assign valid = state == WRITE_DRIVE || state == READ_RESPONSE;
    assign write = state == WRITE_DRIVE;
    assign address = !write ? regs::STNO_RESPONSE
                   : restarting ? regs::STNO_RESTART : regs::STNO_DRIVE;
    assign write_data = {drive, 8'b0};

    always_ff @(posedge clk) begin
        {sample_valid, packet_error} <= '0;
        if (rx_valid && receiving) begin
            rx_word <= {rx_word[23:0], data};
            sample_valid <= byte_index[1:0] == '1;
            byte_index <= byte_index + 1'b1;
            tx_address <= byte_index >= 9'(PACKET_BYTES - 2) ? '0 : tx_address + 1'b1;
            if (byte_index == 9'(PACKET_BYTES - 1)) receiving <= 1'b0;
        end else if (transfer_start || idle) begin
            if (receiving) packet_error <= 1'b1;
            {receiving, byte_index, tx_address} <= {transfer_start, 9'd0, 9'(transfer_start)};
            if (transfer_start) restart_pending <= data != '0;
        end
        if (error_pending && !busy) {packet_error, error_pending} <= 2'b10;

        case (state)
            IDLE:
            if (sample_valid) begin
                store_address <= byte_index - 9'd4;
                {restarting, restart_pending} <= {restart_pending, 1'b0};
                state <= SHIFT;
            end
            SHIFT: state <= ROUND;
            ROUND: state <= WRITE_DRIVE;
            WRITE_DRIVE:
            if (ready) begin
                restarting <= 1'b0;
                if (clipped) error_pending <= 1'b1;
                if (!restarting) state <= READ_RESPONSE;
            end
            READ_RESPONSE: begin
                {exponent, mantissa} <= {response_exponent, read_data[31:8]};
                if (ready) state <= NORMALISE;
            end
            NORMALISE:
            if (mantissa[23]) state <= STORE;
            else if (mantissa == '0) {exponent, mantissa[23]} <= 9'd1;
            else {exponent, mantissa} <= {exponent - 1'b1, mantissa << 1};
            default: begin
                store_address <= store_address + 1'b1;
                if (store_address[1:0] == '1) state <= IDLE;
            end
        endcase
        if (sample_valid && state != IDLE) error_pending <= 1'b1;

        if (rst) begin
            state <= IDLE;
            {receiving, sample_valid, packet_error, error_pending} <= '0;
        end
    end
endmodule
`default_nettype wire
