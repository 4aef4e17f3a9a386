find_package(verilator REQUIRED)

# The Verilated models and their runtime: generated code, so no warnings and no linting.
set(runtime "${VERILATOR_ROOT}/include")
add_library(hw_models STATIC
    "${runtime}/verilated.cpp" "${runtime}/verilated_threads.cpp" "${runtime}/verilated_vcd_c.cpp")
target_include_directories(hw_models SYSTEM PUBLIC
    "${runtime}" "${runtime}/vltstd" "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_options(hw_models PRIVATE -w $<$<NOT:$<CONFIG:Unoptimised>>:-O1> -fno-sanitize=all) # generated code
target_link_libraries(hw_models PUBLIC Threads::Threads)
set_target_properties(hw_models PROPERTIES UNITY_BUILD OFF)

set(listing "${PROJECT_SOURCE_DIR}/fpga/sources.f")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${listing}")
file(STRINGS "${listing}" rtl)
list(TRANSFORM rtl PREPEND "${PROJECT_SOURCE_DIR}/fpga/")

# Makes the class `name`, in <name>/<name>.h, from the module `top` with the given parameters.
function(oscilab_model name top)
    list(TRANSFORM ARGN PREPEND -G)
    set(directory "${CMAKE_CURRENT_BINARY_DIR}/${name}")
    add_custom_command(OUTPUT "${directory}/hot.cc" "${directory}/cold.cc" "${directory}/${name}.h"
        COMMAND "${CMAKE_COMMAND}" -E rm -rf "${directory}"
        COMMAND "${VERILATOR_BIN}" --cc -O3 --trace --x-assign fast --x-initial fast --output-split 0
            --prefix ${name} --Mdir "${directory}" --top ${top} -GBOARD=1 ${ARGN} -F "${listing}"
        COMMAND "${CMAKE_COMMAND}" "-DDIRECTORY=${directory}" -P "${CMAKE_CURRENT_SOURCE_DIR}/Gather.cmake"
        DEPENDS ${rtl} Gather.cmake
        COMMENT "Verilating ${top}"
        VERBATIM)
    target_sources(hw_models PRIVATE "${directory}/hot.cc" "${directory}/cold.cc")
    set_source_files_properties("${directory}/hot.cc" PROPERTIES
        COMPILE_OPTIONS $<$<NOT:$<CONFIG:Unoptimised>>:-O2>)
    set_source_files_properties("${directory}/cold.cc" PROPERTIES COMPILE_OPTIONS -O0)
endfunction()

oscilab_model(CoresModel cores STNO_LANES=20 ONN_NEURONS=1024 ONN_LANES=36 MLP_LAYERS=1
    MLP_CLOCK_GATING=1)
oscilab_model(SpiModel spi_device STNO_LANES=1 ONN_NEURONS=64 ONN_LANES=1 # as on the iCEBreaker
    MLP_LAYERS=1 MLP_INPUTS=4 MLP_HIDDEN=5 MLP_OUTPUTS=2 MLP_FOLD=3)
oscilab_model(AxiModel axi_device STNO_LANES=3 ONN_NEURONS=15 ONN_LANES=5
    MLP_LAYERS=2 MLP_INPUTS=4 MLP_HIDDEN=4 MLP_OUTPUTS=4 MLP_FOLD=1)

oscilab_library(hw_sim
    PUBLIC hw_transport
    PRIVATE hw_models core_io)
