oscilab_library(test_support
    SOURCES main.cpp testing.cpp
    PUBLIC core_io Qt6::Test
    PRIVATE $<TARGET_NAME_IF_EXISTS:Qt6::Widgets> PkgConfig::Highway)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
    add_library(tsan_hooks OBJECT ../tsan/hooks.cpp)
    target_link_libraries(tsan_hooks PRIVATE Qt6::Core)
    target_link_libraries(test_support INTERFACE $<TARGET_OBJECTS:tsan_hooks>)
    target_link_libraries(oscilab PRIVATE tsan_hooks)
    target_link_libraries(oscilab-cli PRIVATE tsan_hooks)
endif()
target_compile_definitions(test_support PRIVATE
    OSCILAB_SOURCE_DIR="${PROJECT_SOURCE_DIR}" OSCILAB_BIN_DIR="${PROJECT_BINARY_DIR}/bin")

oscilab_library(speech_test_support
    SOURCES audio_fixtures.cpp null_sink.cpp reference_cochlea.cpp
    PUBLIC test_support core_speech)
