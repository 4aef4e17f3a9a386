`default_nettype none
// The weight matrix and its upload. Row i occupies WORDS_PER_ROW words of LANES weights, starting
// at word i * WORDS_PER_ROW.
//
// An upload stores each weight with a three-cycle read-modify-write of its word. A triangular
// upload mirrors each weight across the diagonal, and zeroes the diagonal.
module onn_weights #(
    parameter int NEURONS = 15,
    parameter int LANES = 15,
    parameter int WORDS_PER_ROW = 1,
    parameter int INDEX_BITS = 4,
    parameter int ADDRESS_BITS = 4
) (
    input  wire                    clk,
    input  wire                    discard,  // also the reset
    input  wire [INDEX_BITS-1:0]   last_neuron,

    input  wire                    begin_upload,
    input  wire                    as_triangle,
    input  wire                    packed_valid,
    input  wire [29:0]             packed_weights,
    output logic                   uploading,
    output logic                   busy,  // no request is allowed while high
    output logic                   complete,

    input  wire                    read,
    input  wire [ADDRESS_BITS-1:0] read_address,
    output logic [5*LANES-1:0]     word  // latency: 2 cycles
);
    localparam int DEPTH = NEURONS * WORDS_PER_ROW;
    localparam int LANE_BITS = LANES > 1 ? $clog2(LANES) : 1;
    // Synthesis rounds a memory's depth up to a power of two, so a deep memory is split into banks.
    localparam int OFFSET_BITS = ADDRESS_BITS < 12 ? ADDRESS_BITS : 12;
    localparam int BANK_COUNT = (DEPTH + 2 ** OFFSET_BITS - 1) / 2 ** OFFSET_BITS;
    localparam int BANK_BITS = BANK_COUNT > 1 ? $clog2(BANK_COUNT) : 1;

    // The start address of a neuron's row, and the word and lane of its column within a row.
    typedef struct packed {
        logic [INDEX_BITS-1:0]   index;
        logic [ADDRESS_BITS-1:0] row_address;
        logic [ADDRESS_BITS-1:0] column_word;
        logic [LANE_BITS-1:0]    lane;
    } position_t;

    position_t row, column, current, successor;
    logic triangle, mirrored, patching, storing;
    logic [29:0] queue;
    logic [2:0] queued_count;
    logic [ADDRESS_BITS-1:0] cell_address;

    wire row_end = column.index == last_neuron;
    wire on_diagonal = triangle && row.index == column.index;
    wire [LANE_BITS-1:0] cell_lane = mirrored ? row.lane : column.lane;
    assign busy = uploading && (queued_count != '0 || on_diagonal);

    always_comb begin
        current = row_end ? row : column;
        successor.index = current.index + 1'b1;
        successor.row_address = current.row_address + ADDRESS_BITS'(WORDS_PER_ROW);
        successor.column_word = current.column_word;
        successor.lane = current.lane + 1'b1;
        if (current.lane == LANE_BITS'(LANES - 1)) begin
            successor.column_word = current.column_word + 1'b1;
            successor.lane = '0;
        end
        cell_address = mirrored ? column.row_address + row.column_word
                                : row.row_address + column.column_word;
    end

    wire fetching = busy && !patching && !storing;

    always_ff @(posedge clk) begin
        patching <= fetching;
        storing <= patching;
        if (packed_valid) {queue, queued_count} <= {packed_weights, 3'd6};
        if (storing) begin
            mirrored <= triangle && !mirrored && !on_diagonal;
            if (!triangle || mirrored) {queue, queued_count} <= {queue >> 5, queued_count - 1'b1};
            if (!triangle || mirrored || on_diagonal) begin
                column <= row_end && !triangle ? '0 : successor;
                if (row_end) row <= successor;
                if (row_end && row.index == last_neuron) {uploading, complete} <= 2'b01;
            end
        end
        if (begin_upload || discard) begin
            {row, column, queued_count, mirrored, patching, storing, complete} <= '0;
            triangle <= as_triangle;
            uploading <= !discard;
        end
    end

    wire [ADDRESS_BITS-1:0] address = read ? read_address : cell_address;
    wire [BANK_BITS-1:0] bank = BANK_BITS'(address >> OFFSET_BITS);
    (* mem2reg *) logic [5*LANES-1:0] bank_words[BANK_COUNT];
    logic [BANK_BITS-1:0] bank_read;
    logic read_valid;

    genvar b;
    generate
        for (b = 0; b < BANK_COUNT; b++) begin : banks
            ram #(.WIDTH(5 * LANES), .DEPTH(2 ** OFFSET_BITS)) memory (
                .clk,
                .write(storing && bank == BANK_BITS'(b)),
                .write_address(address[OFFSET_BITS-1:0]),
                .write_data(word),
                .read((read || fetching) && bank == BANK_BITS'(b)),
                .read_address(address[OFFSET_BITS-1:0]),
                .read_data(bank_words[b]));
        end
    endgenerate

    always_ff @(posedge clk) begin
        read_valid <= read;
        bank_read <= bank;
        if (read_valid || patching) word <= bank_words[bank_read];
        if (patching)
            for (int n = 0; n < LANES; n++)
                if (cell_lane == LANE_BITS'(n)) word[5*n+:5] <= on_diagonal ? '0 : queue[4:0];
    end
endmodule
`default_nettype wire
