`default_nettype none
// The STNO on the register bus: its parameters, and the FIFO of unread responses. The pipeline
// retains the last drive and response, so a waveform is continuous across packets.
module stno_core #(
    parameter int LANES = 1
) (
    input  wire         clk,
    input  wire         rst,
    input  wire         valid,
    input  wire         write,
    input  wire [7:0]   address,
    input  wire [31:0]  write_data,
    output logic        ready,
    output logic        refused,
    output logic [31:0] read_data,
    input  wire         force_mirror  // overrides STNO_MIRROR
);
    localparam int PACKET_BITS = $clog2(regs::STNO_PACKET_SAMPLES);

    logic [8:0] sub_steps, remaining_weights;
    logic signed [31:0] offset;
    logic [29:0] rate;
    logic [15:0] gain;
    logic mirror_enabled;
    logic [31:0] cycle_count;

    // Sample counts, modulo two packets. `readable_count` is `computed_count` delayed by 1 cycle.
    logic [PACKET_BITS:0] accepted_count, computed_count, readable_count, pop_count;
    logic drive_ready, response_valid;
    logic [23:0] response, head_response;

    wire busy = accepted_count != computed_count;
    wire packet_full = accepted_count == {!pop_count[PACKET_BITS], pop_count[PACKET_BITS-1:0]};
    wire sub_steps_valid = write_data[31:9] == '0 && write_data[8] == (write_data[7:0] == '0);

    // Parameters change only between samples.
    always_comb begin
        ready = !write || !busy;
        refused = 1'b0;
        read_data = '0;
        case (address)
            regs::STNO_SUB_STEPS: begin
                refused = write && !sub_steps_valid;
                read_data = 32'(sub_steps);
            end
            regs::STNO_OFFSET: read_data = offset;
            regs::STNO_RATE: read_data = 32'(rate);
            regs::STNO_GAIN: read_data = 32'(gain);
            regs::STNO_WEIGHTS: refused = remaining_weights == '0;
            regs::STNO_DRIVE: begin
                ready = drive_ready;
                refused = packet_full;
            end
            regs::STNO_RESPONSE: begin
                refused = accepted_count == pop_count;
                ready = refused || readable_count != pop_count;
                read_data = {head_response, 8'b0};
            end
            regs::STNO_CLOCKS: read_data = cycle_count;
            regs::STNO_MIRROR: read_data[regs::STNO_MIRROR_ENABLED] = mirror_enabled;
            default: ;
        endcase
    end

    wire write_enable = valid && write && !busy;
    wire weights_rewind = write_enable && address == regs::STNO_SUB_STEPS && sub_steps_valid;
    wire weight_write = write_enable && address == regs::STNO_WEIGHTS && remaining_weights != '0;
    wire restart = write_enable && address == regs::STNO_RESTART;
    wire resume = write_enable && address == regs::STNO_RESUME;
    wire drive_valid = valid && write && address == regs::STNO_DRIVE && !packet_full;
    wire pop = valid && !write && address == regs::STNO_RESPONSE && readable_count != pop_count;
    wire [PACKET_BITS:0] next_pop_count = pop ? pop_count + 1'b1 : pop_count;

    stno_pipeline #(.LANES(LANES)) pipeline (
        .enable(busy),
        .mirror(mirror_enabled || force_mirror),
        .weight_data(write_data[15:0]),
        .resume_response(write_data[31:8]),
        .drive(write_data[31:8]),
        .*);

    ram #(.WIDTH(24), .DEPTH(regs::STNO_PACKET_SAMPLES)) packet (
        .clk,
        .write(response_valid), .write_address(computed_count[PACKET_BITS-1:0]),
        .write_data(response),
        .read(1'b1), .read_address(next_pop_count[PACKET_BITS-1:0]), .read_data(head_response));

    always_ff @(posedge clk) begin
        if (weights_rewind) {sub_steps, remaining_weights} <= {2{write_data[8:0]}};
        if (weight_write) remaining_weights <= remaining_weights - 1'b1;
        if (write_enable && address == regs::STNO_OFFSET) offset <= write_data;
        if (write_enable && address == regs::STNO_RATE) rate <= write_data[29:0];
        if (write_enable && address == regs::STNO_GAIN) gain <= write_data[15:0];
        if (write_enable && address == regs::STNO_MIRROR)
            mirror_enabled <= write_data[regs::STNO_MIRROR_ENABLED];

        if (busy) cycle_count <= cycle_count + 1'b1;
        if (drive_valid && drive_ready) accepted_count <= accepted_count + 1'b1;
        if (response_valid) computed_count <= computed_count + 1'b1;
        readable_count <= computed_count;
        pop_count <= next_pop_count;
        if (rst || restart || resume)
            {accepted_count, computed_count, readable_count, pop_count} <= '0;

        if (rst) begin
            sub_steps <= 9'(regs::STNO_SUB_STEPS_RESET);
            offset <= regs::STNO_OFFSET_RESET;
            rate <= 30'(regs::STNO_RATE_RESET);
            gain <= 16'(regs::STNO_GAIN_RESET);
            mirror_enabled <= 1'(regs::STNO_MIRROR_RESET);
            remaining_weights <= '0;
            cycle_count <= '0;
        end
    end
endmodule
`default_nettype wire
