`default_nettype none
// The oscillatory neural network on the register bus: uploads, and iteration until termination.
module onn_core #(
    parameter int NEURONS = 15,
    parameter int LANES = 15,
    parameter bit PHASES_IN_LUTS = 0
) (
    input  wire         clk,
    input  wire         rst,
    input  wire         valid,
    input  wire         write,
    input  wire [7:0]   address,
    input  wire [31:0]  write_data,
    output logic        ready,
    output logic        refused,
    output logic [31:0] read_data
);
    localparam int WORDS_PER_ROW = (NEURONS + LANES - 1) / LANES;
    localparam int INDEX_BITS = $clog2(NEURONS);
    localparam int WORD_BITS = WORDS_PER_ROW > 1 ? $clog2(WORDS_PER_ROW) : 1;
    localparam int ADDRESS_BITS = $clog2(NEURONS * WORDS_PER_ROW);

    logic [INDEX_BITS-1:0] last_neuron;
    logic [15:0] period_limit, period_count, remaining_periods;
    logic [31:0] cycle_count;
    logic [1:0] outcome;
    logic running, period_boundary, start, soft_start, differs_from_last, differs_from_second_last;
    logic optimise;
    logic [2:0] phase_step;
    logic [9:0] noise_amplitude;
    logic [10:0] noise;

    // Shift register of eight phases, for cue upload and phase readback.
    logic [31:0] phase_buffer;
    logic [3:0] pending_writes, pending_shifts;
    logic loading_cue, has_cue, fetch_active, fetch_valid, readback_active;

    logic uploading, weights_busy, has_weights;
    logic read, period_read, period_write, write_is_last, read_is_last, page_swap;
    logic [WORD_BITS-1:0] read_word, last_word;
    logic [ADDRESS_BITS-1:0] read_address;
    logic [5*LANES-1:0] phase_word, weight_word;
    logic [7:0] phase_residues;
    logic [3:0] phase, previous_phase, next_phase, replaced_phase, replaced_previous;

    wire cue_write = pending_writes != '0;
    wire stalled = weights_busy || cue_write || page_swap && !running;
    wire [INDEX_BITS:0] requested_last_neuron = write_data[INDEX_BITS:0] - 1'b1;
    wire size_valid = write_data[31:INDEX_BITS+1] == '0
                   && requested_last_neuron < (INDEX_BITS + 1)'(NEURONS);
    wire limit_valid = write_data[15:0] != '0;
    wire upload_valid = write_data[31:2] == '0 && write_data[1:0] != 2'd3;
    wire can_run = has_weights && has_cue;

    always_comb begin
        ready = !stalled;
        refused = 1'b0;
        read_data = '0;
        case (address)
            regs::ONN_NEURONS: begin
                refused = write && !size_valid;
                read_data = 32'(last_neuron) + 1;
            end
            regs::ONN_PERIOD_LIMIT: begin
                refused = write && !limit_valid;
                read_data = 32'(period_limit);
            end
            regs::ONN_UPLOAD: refused = !upload_valid;
            regs::ONN_WEIGHTS: refused = !uploading;
            regs::ONN_CUE: refused = !loading_cue;
            regs::ONN_RUN: refused = !can_run;
            regs::ONN_STATUS: begin
                read_data[regs::ONN_STATUS_BUSY] = running;
                read_data[regs::ONN_STATUS_OUTCOME+:2] = outcome;
                read_data[regs::ONN_STATUS_HAS_WEIGHTS] = has_weights;
                read_data[regs::ONN_STATUS_HAS_CUE] = has_cue;
                read_data[regs::ONN_STATUS_PERIODS+:16] = period_count;
            end
            regs::ONN_PHASES: begin
                refused = running || !has_cue;
                ready = !stalled && (refused || readback_active && pending_shifts == '0);
                read_data = phase_buffer;
            end
            regs::ONN_CLOCKS: read_data = cycle_count;
            default: ;
        endcase
        if (write && running) refused = 1'b1;
    end

    wire write_enable = valid && write && !stalled && !running;
    wire resize = write_enable && address == regs::ONN_NEURONS && size_valid;
    wire upload = write_enable && address == regs::ONN_UPLOAD && upload_valid;
    wire begin_cue = upload && write_data[1:0] == 2'(regs::UPLOAD_CUE);
    wire begin_run = write_enable && address == regs::ONN_RUN && can_run;
    wire phases_requested = valid && !write && address == regs::ONN_PHASES
                         && has_cue && !running && !stalled;

    onn_weights #(
        .NEURONS(NEURONS), .LANES(LANES), .WORDS_PER_ROW(WORDS_PER_ROW), .INDEX_BITS(INDEX_BITS),
        .ADDRESS_BITS(ADDRESS_BITS)
    ) weights (
        .discard(rst || resize),
        .begin_upload(upload && !begin_cue),
        .as_triangle(write_data[1:0] == 2'(regs::UPLOAD_TRIANGLE)),
        .packed_valid(write_enable && address == regs::ONN_WEIGHTS && uploading),
        .packed_weights(write_data[29:0]),
        .busy(weights_busy),
        .complete(has_weights),
        .word(weight_word),
        .*);

    // For a cue and for the soft start's result, the previous phase is set to the new phase.
    wire [3:0] write_phase = running ? next_phase : phase_buffer[3:0];

    onn_phases #(
        .NEURONS(NEURONS), .LANES(LANES), .INDEX_BITS(INDEX_BITS), .WORD_BITS(WORD_BITS),
        .IN_LUTS(PHASES_IN_LUTS)
    ) phases (
        .rewind(begin_cue || period_boundary),
        .phase_write(cue_write || period_write),
        .write_previous(running && !soft_start ? replaced_phase : write_phase),
        .phase_read(fetch_active || period_read),
        .word(phase_word),
        .*);

    onn_noise noise_source (
        .load(write_enable && address == regs::ONN_SEED), .seed(write_data),
        .advance(period_write && optimise), .amplitude(noise_amplitude), .*);

    onn_period #(
        .NEURONS(NEURONS), .LANES(LANES), .WORDS_PER_ROW(WORDS_PER_ROW), .INDEX_BITS(INDEX_BITS),
        .WORD_BITS(WORD_BITS), .ADDRESS_BITS(ADDRESS_BITS)
    ) period (.enable(running), .phase_read(period_read), .phase_write(period_write), .*);

    always_ff @(posedge clk) begin : settings
        if (resize) last_neuron <= requested_last_neuron[INDEX_BITS-1:0];
        if (write_enable && address == regs::ONN_PERIOD_LIMIT && limit_valid)
            period_limit <= write_data[15:0];
        if (rst) begin
            last_neuron <= INDEX_BITS'(regs::ONN_NEURONS_RESET - 1);
            period_limit <= 16'(regs::ONN_PERIOD_LIMIT_RESET);
        end
    end

    always_ff @(posedge clk) begin : phase_transfer
        if (write_enable && address == regs::ONN_CUE && loading_cue)
            {phase_buffer, pending_writes} <= {write_data, 4'd8};
        if (cue_write) pending_writes <= write_is_last ? '0 : pending_writes - 1'b1;
        if (cue_write && write_is_last) {loading_cue, has_cue} <= 2'b01;

        // Nine shifts: the first covers the RAM's read latency, and its data is shifted out.
        fetch_valid <= fetch_active;
        if (cue_write || pending_shifts != '0)
            phase_buffer <= {fetch_valid ? phase : 4'b0, phase_buffer[31:4]};
        if (pending_shifts != '0) pending_shifts <= pending_shifts - 1'b1;
        if (fetch_active) fetch_active <= !read_is_last && pending_shifts != 4'd2;
        if (phases_requested && !readback_active)
            {readback_active, fetch_active, pending_shifts} <= {2'b11, 4'd9};
        if (readback_active && pending_shifts == '0) readback_active <= 1'b0;

        if (rst || resize || begin_cue) {loading_cue, has_cue} <= {begin_cue && !rst, 1'b0};
        if (rst) {pending_writes, pending_shifts, fetch_active, readback_active} <= '0;
    end

    always_ff @(posedge clk) begin : run
        start <= 1'b0;
        period_boundary <= begin_run || running && page_swap;
        if (running) cycle_count <= cycle_count + 1'b1;

        if (begin_run) begin
            running <= 1'b1;
            optimise <= write_data[regs::ONN_RUN_OPTIMISE];
            soft_start <= write_data[regs::ONN_RUN_SOFT_START] && !write_data[regs::ONN_RUN_OPTIMISE];
            phase_step <= write_data[regs::ONN_RUN_PHASE_STEP+:3];
            noise_amplitude <=
                write_data[regs::ONN_RUN_OPTIMISE] ? write_data[regs::ONN_RUN_NOISE+:10] : '0;
            remaining_periods <= write_data[regs::ONN_RUN_PERIODS+:16];
        end
        if (period_boundary) begin
            if (outcome == 2'(regs::OUTCOME_NONE) && (soft_start || remaining_periods != '0)) begin
                start <= 1'b1;
                if (!soft_start)
                    {period_count, remaining_periods} <=
                        {period_count + 1'b1, remaining_periods - 1'b1};
            end else begin
                running <= 1'b0;
            end
            {differs_from_last, differs_from_second_last} <= '0;
        end
        if (period_write) begin
            if (next_phase != replaced_phase) differs_from_last <= 1'b1;
            if (next_phase != replaced_previous) differs_from_second_last <= 1'b1;
        end
        if (running && page_swap && !optimise) begin
            if (soft_start) soft_start <= 1'b0;
            else if (!differs_from_last) outcome <= 2'(regs::OUTCOME_STEADY);
            else if (!differs_from_second_last) outcome <= 2'(regs::OUTCOME_CYCLE);
            else if (period_count >= period_limit) outcome <= 2'(regs::OUTCOME_TIMEOUT);
        end

        if (rst || resize || begin_cue) {outcome, period_count} <= '0;
        if (rst) {running, period_boundary, start, cycle_count} <= '0;
    end
endmodule
`default_nettype wire
