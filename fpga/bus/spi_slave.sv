`default_nettype none
// SPI mode 0, most significant bit first. The shift registers are clocked by SCK, and only complete
// bytes cross to the `clk` domain, so SCK may be as fast as `clk` and asynchronous to it.
//
// The first byte on MISO is the signature. The value of `tx_byte` within two cycles of byte n's
// `rx_valid` is transmitted as byte n + 2, and its value during `idle` as byte 1.
module spi_slave (
    input  wire        sck,
    // verilator lint_off SYNCASYNCNET
    input  wire        cs_n,  // asynchronous reset of the SCK domain; sampled for `idle`
    // verilator lint_on SYNCASYNCNET
    input  wire        mosi,
    output logic       miso,

    input  wire        clk,
    output logic       rx_valid,  // one-cycle pulse
    output logic [7:0] data,
    output logic       is_first_byte,
    output logic       idle,  // never before the transfer's last `rx_valid`
    input  wire [7:0]  tx_byte
);
    logic [2:0] bit_index = '0;
    logic [6:0] rx_shift;
    logic [7:0] tx_shift, rx_byte;
    logic in_first_byte, rx_is_first;
    logic rx_toggle = 1'b0;  // `rx_byte` is stable for eight SCK periods after each toggle

    always_ff @(posedge sck or posedge cs_n)
        if (cs_n) begin
            bit_index <= '0;
            in_first_byte <= 1'b1;
            tx_shift <= regs::SPI_SIGNATURE;
        end else begin
            bit_index <= bit_index + 1'b1;
            if (bit_index == '1) in_first_byte <= 1'b0;
            tx_shift <= bit_index == '1 ? tx_byte : tx_shift << 1;
        end

    always_ff @(posedge sck) begin
        rx_shift <= {rx_shift[5:0], mosi};
        if (bit_index == '1)
            {rx_byte, rx_is_first, rx_toggle} <= {rx_shift, mosi, in_first_byte, !rx_toggle};
    end

    always_ff @(negedge sck or posedge cs_n)
        if (cs_n) miso <= regs::SPI_SIGNATURE[7];
        else miso <= tx_shift[7];

    logic rx_toggle_sync, rx_toggle_previous, deselected, was_deselected;

    synchroniser #(.WIDTH(2)) sck_synchroniser (
        .clk, .async_in({rx_toggle, cs_n}), .synchronised({rx_toggle_sync, deselected}));

    always_ff @(posedge clk) begin
        rx_toggle_previous <= rx_toggle_sync;
        rx_valid <= rx_toggle_sync != rx_toggle_previous;
        if (rx_toggle_sync != rx_toggle_previous) {data, is_first_byte} <= {rx_byte, rx_is_first};
        {idle, was_deselected} <= {was_deselected, deselected};
    end
endmodule
`default_nettype wire
