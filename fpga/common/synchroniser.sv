`default_nettype none
// Synchronises independent bits from a pin or another clock domain to `clk`. Latency: 2 cycles.
module synchroniser #(
    parameter int WIDTH = 1
) (
    input  wire              clk,
    input  wire [WIDTH-1:0]  async_in,
    output logic [WIDTH-1:0] synchronised
);
    (* async_reg = "true" *) logic [WIDTH-1:0] stage1, stage2;

    always_ff @(posedge clk) begin
        stage1 <= async_in;
        stage2  <= stage1;
    end
    assign synchronised = stage2;
endmodule
`default_nettype wire
