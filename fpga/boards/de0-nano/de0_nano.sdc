create_clock -name clk -period 20 [get_ports clk]
create_clock -name sck -period 66.6 [get_ports sck]
derive_clock_uncertainty

# Bytes cross clock domains by handshake, and are then stable for eight SCK periods.
set_clock_groups -asynchronous -group clk -group sck

# The master changes MOSI on the falling edge and samples MISO on the rising edge. The delays include
# the master's I/O delays and short wires.
set_input_delay -clock sck -clock_fall -max 12 [get_ports mosi]
set_input_delay -clock sck -clock_fall -min -2 [get_ports mosi]
set_output_delay -clock sck -max 15 [get_ports miso]
set_output_delay -clock sck -min 0 [get_ports miso]

set_false_path -from [get_ports {cs_n switches[*] keys_n[*]}]
set_false_path -to [get_ports {leds[*]}]
