`default_nettype none
// Computes one period, or the soft start: one word per cycle, for each neuron and each active tick.
//
// An input can change only at a tick that equals some neuron's phase modulo 8, so other ticks are
// skipped, and a binary image requires only tick 0. The soft start's weighted sum is the sum of the
// inputs at ticks 0 to 7.
//
// The optimisation mode uses tick 0 alone, adds `noise` to each input, and reads a row only after
// the previous neuron's phase is in memory.
module onn_period #(
    parameter int NEURONS = 15,
    parameter int LANES = 15,
    parameter int WORDS_PER_ROW = 1,
    parameter int INDEX_BITS = 4,
    parameter int WORD_BITS = 1,
    parameter int ADDRESS_BITS = 4
) (
    input  wire                     clk,
    input  wire                     rst,
    input  wire                     enable,  // from `start` to the last `phase_write`
    input  wire                     start,
    input  wire                     soft_start,
    input  wire                     optimise,
    input  wire [2:0]               phase_step,
    input  wire [10:0]              noise,  // two's complement; 0 unless `optimise`
    input  wire [INDEX_BITS-1:0]    last_neuron,
    input  wire [WORD_BITS-1:0]     last_word,
    input  wire [7:0]               phase_residues,

    output logic                    read,
    output logic [WORD_BITS-1:0]    read_word,
    output logic [ADDRESS_BITS-1:0] read_address,
    input  wire [5*LANES-1:0]       phase_word,
    input  wire [5*LANES-1:0]       weight_word,

    output logic                    phase_read,
    input  wire [3:0]               phase,
    input  wire [3:0]               previous_phase,

    output logic                    phase_write,
    output logic [3:0]              next_phase,
    output logic [3:0]              replaced_phase,
    output logic [3:0]              replaced_previous
);
    localparam int TERM_COUNT = NEURONS > LANES ? NEURONS : LANES;
    // At least 12 bits, for the noise.
    localparam int FIELD_BITS = $clog2(8 * 16 * (TERM_COUNT > 15 ? TERM_COUNT : 15) + 1) + 1;
    // Latencies in cycles from a read to its phases, its sum, the complete field and the next
    // phase.
    localparam int PHASES_STAGE = 1, SUM_STAGE = 4, FIELD_STAGE = 5, NEXT_STAGE = 8;

    logic [INDEX_BITS-1:0] row;
    logic [ADDRESS_BITS-1:0] row_address;
    logic [2:0] tick, next_tick;
    logic [7:0] tick_mask;
    logic awaiting_phase, phase_written;

    always_comb begin
        next_tick = '0;
        for (int t = 7; t > 0; t--) if (tick_mask[t] && 3'(t) > tick) next_tick = 3'(t);
    end

    wire tick_end = read_word == last_word;
    wire row_end = tick_end && next_tick == '0;
    assign read_address = row_address + ADDRESS_BITS'(read_word);

    always_ff @(posedge clk) begin
        if (read) begin
            read_word <= tick_end ? '0 : read_word + 1'b1;
            if (tick_end) tick <= next_tick;
            if (row_end) begin
                row <= row + 1'b1;
                row_address <= row_address + ADDRESS_BITS'(WORDS_PER_ROW);
                read <= row != last_neuron && !optimise;
                awaiting_phase <= row != last_neuron && optimise;
            end
        end
        phase_written <= phase_write;
        if (awaiting_phase && phase_written) {read, awaiting_phase} <= 2'b10;
        if (start) begin
            {row, row_address, tick, read_word} <= '0;
            tick_mask <= optimise ? 8'd1
                       : soft_start && phase_residues != 8'd1 ? '1 : phase_residues;
            read <= 1'b1;
        end
        if (rst) {read, awaiting_phase} <= '0;
    end

    // Bit n, or tick n, belongs to the read issued n cycles earlier.
    logic [SUM_STAGE:1] read_pipe, row_start_pipe;
    logic [FIELD_STAGE:1] field_end_pipe;
    logic [NEXT_STAGE:1] row_end_pipe;
    logic [3*FIELD_STAGE+2:3] tick_pipe;
    logic [FIELD_BITS-1:0] sum, field;
    logic field_is_partial;
    logic [7:0] input_levels;
    logic [7:0] phases_at_levels, phases_at_edge;  // {previous_phase, phase}

    onn_sum #(.LANES(LANES), .SUM_BITS(FIELD_BITS)) adders (
        .tick(tick_pipe[3*PHASES_STAGE+:3]), .phases(phase_word), .weights(weight_word), .*);

    onn_edge edges (
        .phase(phases_at_levels[3:0]), .phase_step(soft_start || optimise ? 3'd0 : phase_step), .*);

    assign phase_read = row_start_pipe[SUM_STAGE];
    assign phase_write = row_end_pipe[NEXT_STAGE];

    always_ff @(posedge clk) begin
        if (enable) begin : stages
            logic [2:0] field_tick;
            logic positive;

            read_pipe <= {read_pipe[SUM_STAGE-1:1], read};
            row_start_pipe <=
                {row_start_pipe[SUM_STAGE-1:1], read && tick == '0 && read_word == '0};
            field_end_pipe <=
                {field_end_pipe[FIELD_STAGE-1:1], read && (soft_start ? row_end : tick_end)};
            row_end_pipe <= {row_end_pipe[NEXT_STAGE-1:1], read && row_end};
            tick_pipe <= {tick_pipe[3*FIELD_STAGE-1:3], tick};

            if (read_pipe[SUM_STAGE]) begin
                field <= sum + (field_is_partial ? field : {{(FIELD_BITS - 11){noise[10]}}, noise});
                field_is_partial <= !field_end_pipe[SUM_STAGE];
            end

            // With a zero field, a neuron's input is its own output; in the soft start it is its
            // colour, which is its output at tick 3. An input is constant until the next active
            // tick.
            field_tick = soft_start ? 3'd3 : tick_pipe[3*FIELD_STAGE+:3];
            positive = field == '0 ? phase[3] == (field_tick < phase[2:0]) : !field[FIELD_BITS-1];
            if (field_end_pipe[FIELD_STAGE])
                for (int t = 0; t < 8; t++)
                    if (soft_start || 3'(t) >= field_tick) input_levels[t] <= positive;

            phases_at_levels <= {previous_phase, phase};
            phases_at_edge <= phases_at_levels;
            {replaced_previous, replaced_phase} <= phases_at_edge;
        end
        if (rst) {read_pipe, row_start_pipe, field_end_pipe, row_end_pipe, field_is_partial} <= '0;
    end
endmodule
`default_nettype wire
