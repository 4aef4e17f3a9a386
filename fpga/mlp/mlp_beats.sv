`default_nettype none
// Counts the FOLD cycles, or beats, of one example.
module mlp_beats #(
    parameter int FOLD = 32,
    parameter int BEAT_BITS = FOLD > 1 ? $clog2(FOLD) : 1
) (
    input  wire                  clk,
    input  wire                  rst,
    input  wire                  start,  // marks an example's first beat; ignored in the others
    output wire                  active,
    output logic [BEAT_BITS-1:0] beat,
    output wire                  last
);
    assign active = start || beat != '0;
    assign last = active && beat == BEAT_BITS'(FOLD - 1);

    always_ff @(posedge clk) begin
        if (rst || last) beat <= '0;
        else if (active) beat <= beat + 1'b1;
    end
endmodule
`default_nettype wire
