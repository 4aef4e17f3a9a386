`default_nettype none
// An AXI4-Lite slave that masters the register bus. Register r is at byte 4 r of a 4 KiB window.
//
// A partial write is merged with the register's current value; if the register is not read-write,
// as for a data port, it is refused. Reads and writes are serialised.
module axi_slave #(
    // Linux on a Zynq converts SLVERR to a bus fault; with 0, software reads FAULT instead.
    parameter bit REPORT_SLVERR = 1
) (
    input  wire         clk,
    input  wire         rst,

    input  wire         awvalid,
    output logic        awready,
    input  wire [11:0]  awaddr,
    input  wire         wvalid,
    output logic        wready,
    input  wire [31:0]  wdata,
    input  wire [3:0]   wstrb,
    output logic        bvalid,
    input  wire         bready,
    output logic [1:0]  bresp,
    input  wire         arvalid,
    output logic        arready,
    input  wire [11:0]  araddr,
    output logic        rvalid,
    input  wire         rready,
    output logic [31:0] rdata,
    output logic [1:0]  rresp,

    output logic        valid,
    output logic        write,
    output logic [7:0]  address,
    output logic [31:0] write_data,
    input  wire         ready,
    input  wire         refused,
    input  wire [31:0]  read_data
);
    localparam logic [1:0] OKAY = 2'b00, SLVERR = 2'b10;
    localparam logic [7:0] UNMAPPED = 8'hFF;

    logic [7:0] write_address, read_address;
    logic [3:0] strobes;
    logic merge_pending;

    wire unused_byte_offsets = ^{awaddr[1:0], araddr[1:0]};
    wire is_read_write = regs::READABLE[write_address] && regs::WRITABLE[write_address];
    wire [1:0] response = REPORT_SLVERR && refused ? SLVERR : OKAY;

    always_ff @(posedge clk) begin
        if (awvalid && awready) begin
            write_address <= awaddr[11:10] == '0 ? awaddr[9:2] : UNMAPPED;
            awready <= 1'b0;
        end
        if (wvalid && wready) {write_data, strobes, wready} <= {wdata, wstrb, 1'b0};
        if (arvalid && arready) begin
            read_address <= araddr[11:10] == '0 ? araddr[9:2] : UNMAPPED;
            arready <= 1'b0;
        end
        if (bready) bvalid <= 1'b0;
        if (rready) rvalid <= 1'b0;

        if (!valid) begin
            if (!awready && !wready && !bvalid) begin
                valid <= 1'b1;
                merge_pending <= strobes != '1 && is_read_write;
                write <= strobes == '1 || !is_read_write;
                address <= strobes == '1 || is_read_write ? write_address : UNMAPPED;
            end else if (!arready && !rvalid) begin
                {valid, merge_pending, write, address} <= {3'b100, read_address};
            end
        end else if (ready) begin
            if (merge_pending) begin
                for (int n = 0; n < 4; n++)
                    if (!strobes[n]) write_data[8*n+:8] <= read_data[8*n+:8];
                {merge_pending, write} <= 2'b01;
            end else if (write) begin
                {valid, bvalid, awready, wready, bresp} <= {4'b0111, response};
            end else begin
                {valid, rvalid, arready, rresp} <= {3'b011, response};
                rdata <= refused ? '0 : read_data;
            end
        end

        if (rst) {valid, bvalid, rvalid, awready, wready, arready} <= 6'b000111;
    end
endmodule
`default_nettype wire
