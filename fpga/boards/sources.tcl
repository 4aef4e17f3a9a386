# Sets core_sources to the full paths of the files that sources.f lists.
set fpga_directory [file dirname [file dirname [file normalize [info script]]]]
set list_file [open $fpga_directory/sources.f]
set core_sources {}
foreach name [read $list_file] {
    lappend core_sources $fpga_directory/$name
}
close $list_file
