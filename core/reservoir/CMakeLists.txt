# Every file in devices/ is a kind of device: my_node.cpp defines devices::myNode().
file(GLOB devices CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" devices/*.cpp)
list(REMOVE_ITEM devices devices/stno.cpp)
list(PREPEND devices devices/stno.cpp)
foreach(file IN LISTS devices)
    cmake_path(GET file STEM stem)
    oscilab_to_camel_case(name "${stem}")
    string(APPEND declarations "DeviceModel ${name}();\n")
    string(APPEND calls "devices::${name}(), ")
endforeach()
configure_file(device_models.cpp.in device_models.cpp @ONLY)

oscilab_library(core_reservoir
    SOURCES *.cpp devices/*.cpp
    KERNELS node_kernels.cpp auto_oscillator_kernels.cpp
    PUBLIC core_io)
target_sources(core_reservoir PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/device_models.cpp")
