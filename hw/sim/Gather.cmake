# Joins Verilator's files in DIRECTORY, whose names vary, into two whose names do not: hot.cc runs on
# every clock, and cold.cc only at the start or for a waveform, so it is not worth optimising.
file(GLOB hot "${DIRECTORY}/*.cpp")
set(cold ${hot})
list(FILTER hot EXCLUDE REGEX "__(Slow|Syms|Trace)[^/]*$")
list(REMOVE_ITEM cold ${hot})
foreach(group hot cold)
    list(TRANSFORM ${group} REPLACE "^.*/([^/]+)$" "#include \"\\1\"\n")
    file(WRITE "${DIRECTORY}/${group}.cc" ${${group}})
endforeach()
