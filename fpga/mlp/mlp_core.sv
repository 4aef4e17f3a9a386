`default_nettype none
// The delayed-adaptation MLP on the register bus. It accepts one example every FOLD cycles, and has
// 1 / FOLD of the multipliers that one example per cycle would require.
module mlp_core #(
    parameter int INPUTS = 32,
    parameter int HIDDEN = 32,
    parameter int LAYERS = 1,  // hidden layer count, at least 1
    parameter int OUTPUTS = 32,
    parameter int FOLD = 32,
    parameter int MAX_DELAY = 1022,
    parameter bit CLOCK_GATING = 0  // gates the idle network's clock, for faster simulation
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
    localparam int IN_WIDTH = (INPUTS + FOLD - 1) / FOLD;
    localparam int OUT_WIDTH = (OUTPUTS + FOLD - 1) / FOLD;
    localparam int BEAT_BITS = FOLD > 1 ? $clog2(FOLD) : 1;
    localparam int SLOT_BITS = $clog2(MAX_DELAY + 2);

    logic [31:0] owner, cycle_count;
    logic [SLOT_BITS-1:0] delay;
    logic [5*LAYERS+4:0] weight_shifts, bias_shifts;
    logic [BEAT_BITS:0] column;
    logic learning, restart;

    // Host accesses are registered for one cycle, so no bus timing path includes the neurons.
    logic chain_shift, chain_biases, access_pending;
    logic [23:0] chain_in;
    wire [23:0] chain_out;
    wire [BEAT_BITS-1:0] chain_beat = chain_biases ? '0 : column[BEAT_BITS-1:0];

    wire buffer_available, can_run, busy, has_output, in_valid, out_valid, error_valid;
    wire update_ready;
    wire [15:0] pop_data;
    wire [16*IN_WIDTH-1:0] in_values;
    wire [16*OUT_WIDTH-1:0] out_values, errors;

    wire [7:0] layer = write_data[regs::MLP_STEPS_LAYER+:8];
    wire [4:0] weight_shift = write_data[regs::MLP_STEPS_WEIGHT_SHIFT+:5];
    wire [4:0] bias_shift = write_data[regs::MLP_STEPS_BIAS_SHIFT+:5];

    assign ready = !access_pending;

    always_comb begin
        refused = 1'b0;
        read_data = '0;
        case (address)
            regs::MLP_ENDS: begin
                read_data[regs::MLP_ENDS_INPUTS+:16] = 16'(INPUTS);
                read_data[regs::MLP_ENDS_OUTPUTS+:16] = 16'(OUTPUTS);
            end
            regs::MLP_HIDDEN: begin
                read_data[regs::MLP_HIDDEN_NEURONS+:16] = 16'(HIDDEN);
                read_data[regs::MLP_HIDDEN_LAYERS+:16] = 16'(LAYERS);
            end
            regs::MLP_TIMING: begin
                read_data[regs::MLP_TIMING_FOLD+:16] = 16'(FOLD);
                read_data[regs::MLP_TIMING_LONGEST_DELAY+:16] = 16'(MAX_DELAY);
            end
            regs::MLP_OWNER: read_data = owner;
            regs::MLP_DELAY: begin
                refused = write && write_data > MAX_DELAY;
                read_data = 32'(delay);
            end
            regs::MLP_STEPS: refused = layer > 8'(LAYERS) || weight_shift == '0 || bias_shift == '0;
            regs::MLP_COLUMN: begin
                refused = write && write_data > FOLD;
                read_data = 32'(column);
            end
            regs::MLP_WEIGHT: begin
                refused = busy;
                read_data = {chain_out, 8'b0};
            end
            regs::MLP_EXAMPLE: refused = !buffer_available;
            regs::MLP_RUN: refused = !can_run;
            regs::MLP_STATUS: read_data[regs::MLP_STATUS_BUSY] = busy;
            regs::MLP_OUTPUT: begin
                refused = busy || !has_output;
                read_data = {pop_data, 16'b0};
            end
            regs::MLP_CLOCKS: read_data = cycle_count;
            default: ;
        endcase
        if (write && busy) refused = 1'b1;
    end

    wire write_accepted = valid && ready && !refused && write;
    wire read_accepted = valid && ready && !refused && !write;
    wire shift_request =
        write_accepted && address == regs::MLP_LOAD || read_accepted && address == regs::MLP_WEIGHT;
    wire delay_write = write_accepted && address == regs::MLP_DELAY;
    wire column_write = write_accepted && address == regs::MLP_COLUMN;
    wire run = write_accepted && address == regs::MLP_RUN;

    mlp_batch #(
        .FOLD(FOLD), .IN_WIDTH(IN_WIDTH), .OUT_WIDTH(OUT_WIDTH), .SLOT_BITS(SLOT_BITS)
    ) batch (
        .rst(restart), .push(write_accepted && address == regs::MLP_EXAMPLE),
        .push_data(write_data),
        .pop(read_accepted && address == regs::MLP_OUTPUT), .*);

    wire network_clk;

    generate
        if (CLOCK_GATING) begin : gated
            logic clock_enable;

            always_ff @(negedge clk) clock_enable <= busy || access_pending;
            assign network_clk = clk && clock_enable;
        end else begin : ungated
            assign network_clk = clk;
        end
    endgenerate

    mlp_network #(
        .INPUTS(INPUTS), .HIDDEN(HIDDEN), .LAYERS(LAYERS), .OUTPUTS(OUTPUTS), .FOLD(FOLD),
        .SLOT_BITS(SLOT_BITS)
    ) network (.clk(network_clk), .rst(restart), .*);

    always_ff @(posedge clk) begin
        if (write_accepted && address == regs::MLP_OWNER) owner <= write_data;
        if (delay_write) delay <= write_data[SLOT_BITS-1:0];
        if (column_write) {column, chain_biases} <= {write_data[BEAT_BITS:0], write_data == FOLD};
        if (run) learning <= write_data[regs::MLP_RUN_LEARN];
        for (int l = 0; l <= LAYERS; l++)
            if (write_accepted && address == regs::MLP_STEPS && layer == 8'(l))
                {weight_shifts[5*l+:5], bias_shifts[5*l+:5]} <= {weight_shift, bias_shift};
        if (shift_request) chain_in <= write ? write_data[31:8] : chain_out;
        chain_shift <= shift_request;
        restart <= rst || delay_write;
        access_pending <= rst || delay_write || shift_request || column_write;
        if (busy) cycle_count <= cycle_count + 1'b1;

        if (rst) begin
            {owner, cycle_count, delay, column, chain_biases, chain_shift, learning} <= '0;
            {weight_shifts, bias_shifts} <= '1;
        end
    end
endmodule
`default_nettype wire
