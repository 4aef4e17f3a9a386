// Port stub of the iCE40's PLL, for lint only. Synthesis uses the library cell.
// verilator lint_off UNUSED
// verilator lint_off UNDRIVEN
module SB_PLL40_PAD #(
    parameter FEEDBACK_PATH = "", DIVR = 0, DIVF = 0, DIVQ = 0, FILTER_RANGE = 0
) (
    input  wire PACKAGEPIN, RESETB, BYPASS,
    output wire PLLOUTGLOBAL, LOCK
);
endmodule
