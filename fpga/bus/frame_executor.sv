`default_nettype none
// Executes a buffered request's operations on the register bus, and buffers the reply. Execution
// stops at the first failed operation; the reply payload is then only that operation's address.
module frame_executor (
    input  wire         clk,
    input  wire         rst,
    input  wire         start,
    output logic        running,
    output logic        finished,

    output logic [9:0]  request_address,
    input  wire [7:0]   request_byte,  // latency: 1 cycle
    output logic        reply_write,
    output logic [9:0]  reply_address,
    output logic [7:0]  reply_byte,

    output logic        valid,
    output logic        write,
    output logic [7:0]  address,
    output logic [31:0] write_data,
    input  wire         ready,
    input  wire         refused,
    input  wire [31:0]  read_data
);
    localparam int HEADER_BYTES = 8;
    localparam int WAIT_BITS = $clog2(regs::WAIT_UNIT_READS);

    typedef enum logic [3:0] {
        IDLE, COPY_HEADER, NEXT_OPERATION, FETCH_OPERATION, DECODE, NEXT_WORD, FETCH_WORD, ACCESS,
        CHECK_POLL, WRITE_REPLY, WRITE_ERROR_ADDRESS, WRITE_FRAME_TYPE,
        WRITE_LENGTH_HIGH, WRITE_LENGTH_LOW
    } state_t;

    state_t state;
    logic [31:0] word;
    logic [10:0] fetch_offset, request_end, reply_offset;
    logic [2:0] remaining_bytes;  // minus 1
    logic byte_ready, is_narrow, is_wait;
    logic [15:0] word_count;
    logic [WAIT_BITS-1:0] poll_count;
    logic [7:0] frame_type;

    wire fetching = state == COPY_HEADER || state == FETCH_OPERATION || state == FETCH_WORD;
    wire [9:0] payload_length = 10'(reply_offset - 11'(HEADER_BYTES));
    wire [7:0] opcode = word[31:24];

    assign running = state != IDLE;
    assign finished = state == WRITE_LENGTH_LOW;
    assign request_address = fetch_offset[9:0];
    assign write_data = is_narrow ? {word[23:0], 8'b0} : word;

    always_comb begin
        {reply_write, reply_address} = {1'b1, reply_offset[9:0]};
        reply_byte = word[31:24];
        case (state)
            COPY_HEADER: {reply_address, reply_byte} = {fetch_offset[9:0], request_byte};
            WRITE_REPLY: reply_write = !reply_offset[10];
            WRITE_ERROR_ADDRESS: {reply_address, reply_byte} = {10'(HEADER_BYTES), address};
            WRITE_FRAME_TYPE: {reply_address, reply_byte} = {10'd0, frame_type};
            WRITE_LENGTH_HIGH: {reply_address, reply_byte} = {10'd6, 8'(payload_length[9:8])};
            WRITE_LENGTH_LOW: {reply_address, reply_byte} = {10'd7, payload_length[7:0]};
            default: reply_write = 1'b0;
        endcase
    end

    always_ff @(posedge clk) begin
        byte_ready <= fetching && !byte_ready;
        if (byte_ready) begin
            word <= {word[23:0], request_byte};
            fetch_offset <= fetch_offset + 1'b1;
            remaining_bytes <= remaining_bytes - 1'b1;
        end

        case (state)
            IDLE: begin
                fetch_offset <= '0;
                reply_offset <= 11'(HEADER_BYTES);
                remaining_bytes <= 3'(HEADER_BYTES - 1);
                frame_type <= regs::FRAME_DONE;
                if (start) state <= COPY_HEADER;
            end
            COPY_HEADER: begin
                request_end <= 11'({word[1:0], request_byte}) + 11'(HEADER_BYTES);
                if (byte_ready && remaining_bytes == '0) state <= NEXT_OPERATION;
            end
            NEXT_OPERATION: begin
                address <= '0;
                remaining_bytes <= 3'd3;
                state <= fetch_offset == request_end ? WRITE_FRAME_TYPE : FETCH_OPERATION;
            end
            FETCH_OPERATION, FETCH_WORD:
            if (fetch_offset == request_end) begin
                frame_type <= regs::FRAME_MALFORMED;
                byte_ready <= 1'b0;
                state <= WRITE_ERROR_ADDRESS;
            end else if (byte_ready && remaining_bytes == '0) begin
                valid <= state == FETCH_WORD;
                state <= state == FETCH_WORD ? ACCESS : DECODE;
            end
            DECODE: begin
                {address, word_count} <= word[23:0];
                poll_count <= '0;
                write <= opcode == regs::OPERATION_WRITE || opcode == regs::OPERATION_WRITE_NARROW;
                is_narrow <= opcode == regs::OPERATION_READ_NARROW
                          || opcode == regs::OPERATION_WRITE_NARROW;
                is_wait <= opcode == regs::OPERATION_WAIT;
                case (opcode)
                    regs::OPERATION_WRITE, regs::OPERATION_WRITE_NARROW, regs::OPERATION_READ,
                    regs::OPERATION_READ_NARROW, regs::OPERATION_WAIT:
                    state <= NEXT_WORD;
                    default: begin
                        frame_type <= regs::FRAME_MALFORMED;
                        state <= WRITE_ERROR_ADDRESS;
                    end
                endcase
            end
            NEXT_WORD: begin
                remaining_bytes <= is_narrow ? 3'd2 : 3'd3;
                if (word_count == '0) begin
                    if (is_wait) frame_type <= regs::FRAME_TIMED_OUT;
                    state <= is_wait ? WRITE_ERROR_ADDRESS : NEXT_OPERATION;
                end else begin
                    valid <= !write;
                    state <= write ? FETCH_WORD : ACCESS;
                end
            end
            ACCESS:
            if (ready) begin
                valid <= 1'b0;
                word <= read_data;
                poll_count <= poll_count + 1'b1;
                if (!is_wait || poll_count == '1) word_count <= word_count - 1'b1;
                if (refused) frame_type <= regs::FRAME_REFUSED;
                state <= refused ? WRITE_ERROR_ADDRESS
                       : is_wait ? CHECK_POLL : write ? NEXT_WORD : WRITE_REPLY;
            end
            CHECK_POLL: state <= word[0] ? NEXT_WORD : NEXT_OPERATION;
            WRITE_REPLY: begin
                word <= word << 8;
                reply_offset <= reply_offset + 1'b1;
                remaining_bytes <= remaining_bytes - 1'b1;
                if (reply_offset[10]) begin
                    frame_type <= regs::FRAME_MALFORMED;
                    state <= WRITE_ERROR_ADDRESS;
                end else if (remaining_bytes == '0) begin
                    // Skips NEXT_WORD between reads, to sustain the data rate of a fast SCK.
                    remaining_bytes <= is_narrow ? 3'd2 : 3'd3;
                    valid <= word_count != '0;
                    state <= word_count != '0 ? ACCESS : NEXT_OPERATION;
                end
            end
            WRITE_ERROR_ADDRESS: begin
                reply_offset <= 11'(HEADER_BYTES + 1);
                state <= WRITE_FRAME_TYPE;
            end
            WRITE_FRAME_TYPE: state <= WRITE_LENGTH_HIGH;
            WRITE_LENGTH_HIGH: state <= WRITE_LENGTH_LOW;
            default: state <= IDLE;
        endcase

        if (rst) begin
            state <= IDLE;
            {valid, byte_ready} <= '0;
        end
    end
endmodule
`default_nettype wire
