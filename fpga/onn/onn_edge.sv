`default_nettype none
// Computes a neuron's next phase: the rising edge of its input that is nearest to `phase`, the
// later one on a tie, or `phase_step` ticks towards it. Latency: 2 enabled cycles.
module onn_edge (
    input  wire        clk,
    input  wire        enable,
    input  wire [7:0]  input_levels,  // at ticks 0 to 7; ticks 8 to 15 are the complement
    input  wire [2:0]  phase_step,    // 0 is no limit
    input  wire [3:0]  phase,
    output logic [3:0] next_phase
);
    logic [15:0] rotated_edges;  // bit d: an edge at phase + d
    logic [3:0] base_phase;

    always_ff @(posedge clk)
        if (enable) begin : stages
            logic [15:0] rising_edges;
            logic [3:0] phase_offset;

            rising_edges = {~input_levels, input_levels}
                         & ~{~input_levels[6:0], input_levels, !input_levels[7]};
            rotated_edges <= 16'({rising_edges, rising_edges} >> phase);
            base_phase <= phase;

            phase_offset = 4'd8;
            for (int d = 7; d >= 0; d--) begin
                if (rotated_edges[(16-d)%16]) phase_offset = 4'(-d);
                if (rotated_edges[d]) phase_offset = 4'(d);
            end
            if (phase_step != '0 && phase_offset > 4'(phase_step)
                && phase_offset < 4'd0 - 4'(phase_step))
                phase_offset = phase_offset > 4'd8 ? 4'd0 - 4'(phase_step) : 4'(phase_step);
            next_phase <= base_phase + phase_offset;
        end
endmodule
`default_nettype wire
