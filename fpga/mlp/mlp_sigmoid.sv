`default_nettype none
// Lookup table of h - 1/2 and h (1 - h), where h = 1 / (1 + exp(-z)). Latency: 1 cycle.
module mlp_sigmoid (
    input  wire        clk,
    input  wire        valid,
    input  wire [9:0]  z,        // signed, 6 fractional bits
    output wire [15:0] centred,  // signed, 15 fractional bits
    output wire [15:0] slope     // 16 fractional bits
);
    logic [31:0] entries[1024];
    logic [31:0] entry;

    // h (1 - h) = 1 / (2 + 2 cosh z)
    initial
        for (int i = -512; i < 512; i++)
            entries[i & 1023] = {
                16'($rtoi(32768.0 / (1.0 + $exp(-i / 64.0)) + 0.5) - 16384),
                16'($rtoi(65536.0 / (2.0 + $exp(i / 64.0) + $exp(-i / 64.0)) + 0.5))
            };

    always_ff @(posedge clk) if (valid) entry <= entries[z];
    assign {centred, slope} = entry;
endmodule
`default_nettype wire
