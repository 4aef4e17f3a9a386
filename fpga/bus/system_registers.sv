`default_nettype none
// Block 0 of the register map: design identification, panel I/O and link error status.
module system_registers #(
    parameter int BOARD = 0,
    parameter int CLOCK_HZ = 50_000_000,
    parameter int STNO_LANES = 1,
    parameter int ONN_NEURONS = 15,
    parameter int ONN_LANES = 15,
    parameter bit HAS_MLP = 0,
    parameter bit HAS_SPI = 0,
    parameter bit HAS_PANEL = 0
) (
    input  wire         clk,
    input  wire         rst,

    input  wire         valid,
    input  wire         write,
    input  wire [7:0]   address,
    input  wire [31:0]  write_data,
    output logic        refused,
    output logic [31:0] read_data,
    input  wire         access_error,

    input  wire [3:0]   switches,
    input  wire [3:0]   buttons,
    output logic [7:0]  leds,

    input  wire         frame_dropped,
    input  wire         packet_broken,
    output logic [31:0] thesis
);
    logic [31:0] scratch;
    logic [7:0] fault_address, learn_press_count;
    logic fault_valid;
    logic [3:0] switch_levels, button_levels;
    logic [15:0] dropped_frame_count, packet_error_count;

    panel #(.CLOCK_HZ(CLOCK_HZ)) panel_inputs (.*);

    always_comb begin
        refused = 1'b0;
        read_data = '0;
        case (address)
            regs::IDENTITY: read_data = regs::DESIGN;
            regs::VERSION: read_data = regs::MAP_VERSION;
            regs::CAPABILITIES: begin
                read_data[regs::CAPABILITIES_STNO] = STNO_LANES > 0;
                read_data[regs::CAPABILITIES_ONN] = ONN_NEURONS > 0;
                read_data[regs::CAPABILITIES_ONN_MODES] = ONN_NEURONS > 0;
                read_data[regs::CAPABILITIES_MLP] = HAS_MLP;
                read_data[regs::CAPABILITIES_SPI] = HAS_SPI;
                read_data[regs::CAPABILITIES_PANEL] = HAS_PANEL;
                read_data[regs::CAPABILITIES_BOARD+:8] = 8'(BOARD);
            end
            regs::CLOCK_HZ: read_data = CLOCK_HZ;
            regs::STNO_LANES: read_data = STNO_LANES;
            regs::ONN_SIZE: begin
                read_data[regs::ONN_SIZE_NEURONS+:16] = 16'(ONN_NEURONS);
                read_data[regs::ONN_SIZE_LANES+:16] = 16'(ONN_LANES);
            end
            regs::SCRATCH: read_data = scratch;
            regs::FAULT: begin
                read_data[regs::FAULT_ADDRESS+:8] = fault_address;
                read_data[regs::FAULT_SEEN] = fault_valid;
            end
            regs::PANEL:
            if (HAS_PANEL) begin
                read_data[regs::PANEL_SWITCHES+:4] = switch_levels;
                read_data[regs::PANEL_BUTTONS+:4] = button_levels;
                read_data[regs::PANEL_LEARN_PRESSES+:8] = learn_press_count;
            end else refused = 1'b1;
            regs::LEDS:
            if (HAS_PANEL) read_data[regs::LEDS_LIT+:8] = leds;
            else refused = 1'b1;
            regs::SPI_ERRORS:
            if (HAS_SPI) begin
                read_data[regs::SPI_ERRORS_FRAMES+:16] = dropped_frame_count;
                read_data[regs::SPI_ERRORS_PACKETS+:16] = packet_error_count;
            end else refused = 1'b1;
            regs::THESIS:
            if (HAS_SPI) read_data = thesis;
            else refused = 1'b1;
            default: ;
        endcase
    end

    always_ff @(posedge clk) begin
        if (valid && write)
            case (address)
                regs::SCRATCH: scratch <= write_data;
                regs::LEDS: if (HAS_PANEL) leds <= write_data[regs::LEDS_LIT+:8];
                regs::THESIS: if (HAS_SPI) thesis <= write_data & regs::THESIS_MASK;
                default: ;
            endcase

        if (access_error && !fault_valid) {fault_valid, fault_address} <= {1'b1, address};
        if (rst || valid && !write && address == regs::FAULT) {fault_valid, fault_address} <= '0;
        if (frame_dropped) dropped_frame_count <= dropped_frame_count + 1'b1;
        if (packet_broken) packet_error_count <= packet_error_count + 1'b1;

        if (rst) begin
            scratch <= regs::SCRATCH_RESET;
            leds <= 8'(regs::LEDS_RESET);
            thesis <= regs::THESIS_RESET;
            {dropped_frame_count, packet_error_count} <= '0;
        end
    end
endmodule
`default_nettype wire
