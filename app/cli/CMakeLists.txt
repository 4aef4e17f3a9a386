# Every file in groups/ is a group of commands: my_lab.cpp defines addMyLabCommands().
file(GLOB groups CONFIGURE_DEPENDS groups/*.cpp)
foreach(file IN LISTS groups)
    cmake_path(GET file STEM stem)
    oscilab_to_camel_case(function "add_${stem}_commands")
    string(APPEND declarations "void ${function}(const Command& root);\n")
    string(APPEND calls "    ${function}(root);\n")
endforeach()
configure_file(groups.cpp.in groups.cpp @ONLY)

oscilab_program(oscilab-cli
    SOURCES *.cpp groups/*.cpp
    PRIVATE app_common core_lesson hw_audio hw_board CLI11::CLI11 Qt6::Core)
set_target_properties(oscilab-cli PROPERTIES UNITY_BUILD_BATCH_SIZE 8)
target_sources(oscilab-cli PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/groups.cpp")
