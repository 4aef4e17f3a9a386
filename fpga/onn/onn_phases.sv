`default_nettype none
// Stores each neuron's phase twice: LANES per word for the sums, and singly, with its previous
// phase, for the update and the host. Phases are written and read in neuron order. The words are
// double-buffered, so the sums read the new phases only after the last is written, or, if
// `optimise`, from 2 cycles after each write.
module onn_phases #(
    parameter int NEURONS = 15,
    parameter int LANES = 15,
    parameter int INDEX_BITS = 4,
    parameter int WORD_BITS = 1,
    parameter bit IN_LUTS = 0
) (
    input  wire                  clk,
    input  wire                  rst,
    input  wire                  rewind,
    input  wire                  optimise,
    input  wire [INDEX_BITS-1:0] last_neuron,

    input  wire                  phase_write,
    input  wire [3:0]            write_phase,
    input  wire [3:0]            write_previous,
    output logic                 write_is_last,
    output logic                 page_swap,       // 1 cycle after the last write
    output logic [7:0]           phase_residues,  // bit c: some phase is c modulo 8
    output logic [WORD_BITS-1:0] last_word,

    input  wire                  phase_read,
    output logic                 read_is_last,
    output logic [3:0]           phase,  // latency: 1 cycle
    output logic [3:0]           previous_phase,

    input  wire                  read,
    input  wire [WORD_BITS-1:0]  read_word,
    output logic [5*LANES-1:0]   word  // latency: 1 cycle; each lane is {in use, phase}
);
    localparam int LANE_BITS = LANES > 1 ? $clog2(LANES) : 1;

    logic [INDEX_BITS-1:0] write_index, read_index;
    logic [WORD_BITS-1:0] write_word, buffer_word;
    logic [LANE_BITS-1:0] write_lane;
    logic [5*LANES-1:0] word_buffer, stored_word;
    logic [7:0] written_residues;
    logic page, buffer_valid, reads_partial_word;

    assign write_is_last = write_index == last_neuron;
    assign read_is_last = read_index == last_neuron;

    ram #(.WIDTH(8), .DEPTH(NEURONS), .IN_LUTS(IN_LUTS)) neuron_memory (
        .clk,
        .write(phase_write), .write_address(write_index),
        .write_data({write_previous, write_phase}),
        .read(phase_read), .read_address(read_index), .read_data({previous_phase, phase}));

    ram #(.WIDTH(5 * LANES), .DEPTH(2 ** (WORD_BITS + 1)), .IN_LUTS(IN_LUTS)) word_memory (
        .clk,
        .write(buffer_valid), .write_address({!page, buffer_word}), .write_data(word_buffer),
        .read, .read_address({page ^ (optimise && read_word < write_word), read_word}),
        .read_data(stored_word));

    // The new phases of the word that is being written are in word_buffer.
    always_comb
        for (int n = 0; n < LANES; n++)
            word[5*n+:5] = reads_partial_word && n < 32'(write_lane) ? word_buffer[5*n+:5]
                                                                     : stored_word[5*n+:5];

    always_ff @(posedge clk) begin
        reads_partial_word <= optimise && read_word == write_word;
        buffer_valid <= phase_write;
        page_swap <= phase_write && write_is_last;
        if (phase_write) begin
            for (int n = 0; n < LANES; n++)
                if (write_lane == LANE_BITS'(n)) word_buffer[5*n+:5] <= {1'b1, write_phase};
                else if (write_lane == '0) word_buffer[5*n+4] <= 1'b0;
            buffer_word <= write_word;
            written_residues <= written_residues | 8'd1 << write_phase[2:0];
            write_index <= write_index + 1'b1;
            write_lane <= write_lane + 1'b1;
            if (write_lane == LANE_BITS'(LANES - 1)) begin
                write_lane <= '0;
                write_word <= write_word + 1'b1;
            end
        end
        if (phase_read) read_index <= read_is_last ? '0 : read_index + 1'b1;
        if (page_swap) {page, phase_residues, last_word} <= {!page, written_residues, buffer_word};
        if (rst || rewind || page_swap)
            {write_index, write_word, write_lane, written_residues, read_index} <= '0;
        if (rst) {page, buffer_valid, page_swap} <= '0;
    end
endmodule
`default_nettype wire
