# Builds de0_nano.sof, and de0_nano.svf for `oscilab-cli board program`, in the working directory:
#   quartus_sh -t fpga/boards/de0-nano/build.tcl
load_package flow

set script_directory [file dirname [file normalize [info script]]]
source $script_directory/../sources.tcl

project_new de0_nano -overwrite
set_global_assignment -name FAMILY "Cyclone IV E"
set_global_assignment -name DEVICE EP4CE22F17C6
set_global_assignment -name TOP_LEVEL_ENTITY de0_nano
set_global_assignment -name SDC_FILE $script_directory/de0_nano.sdc
set_global_assignment -name STRATIX_DEVICE_IO_STANDARD "3.3-V LVTTL"
set_global_assignment -name GENERATE_SVF_FILE ON
foreach file [list {*}$core_sources $script_directory/de0_nano.sv] {
    set_global_assignment -name SYSTEMVERILOG_FILE $file
}

# SPI is on JP1: SCK on pin 2, MOSI on 4, MISO on 6, chip select on 8, and ground on 12.
foreach {port pins} {
    clk R8
    sck D3
    mosi C3
    miso A3
    cs_n B4
    keys_n {J15 E1}
    switches {M1 T8 B9 M15}
    leds {A15 A13 B13 A11 D1 F3 B1 L3}
} {
    set bit_index 0
    foreach pin $pins {
        set_location_assignment PIN_$pin \
            -to [expr {[llength $pins] > 1 ? "$port\[$bit_index\]" : $port}]
        incr bit_index
    }
}
set_instance_assignment -name WEAK_PULL_UP_RESISTOR ON -to cs_n

execute_flow -compile
project_close
