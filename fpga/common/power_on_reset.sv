`default_nettype none
// Asserts `rst` for 15 cycles after configuration, and after `request`, which may be asynchronous.
module power_on_reset (
    input  wire  clk,
    input  wire  request,
    output logic rst
);
    logic requested;
    logic [3:0] cycle_count = '0;
    logic released = 1'b0;

    synchroniser request_synchroniser (.clk, .async_in(request), .synchronised(requested));

    always_ff @(posedge clk) begin
        if (requested) cycle_count <= '0;
        else if (cycle_count != '1) cycle_count <= cycle_count + 1'b1;
        released <= cycle_count == '1;
    end
    assign rst = !released;
endmodule
`default_nettype wire
