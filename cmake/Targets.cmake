# Turns a directory into a target. Each function takes:
#   SOURCES  files or glob patterns, compiled in unity batches; the default is *.cpp
#   EXCLUDE  files of those that belong to another target
#   KERNELS  Highway files, which include themselves once for each instruction set
#   PUBLIC, PRIVATE  link dependencies
#   QT       its classes use Q_OBJECT
include(Tidy)

set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
add_custom_target(programs)

function(oscilab_to_camel_case output name)
    while(name MATCHES "^(.*)_(.)(.*)$")
        string(TOUPPER "${CMAKE_MATCH_2}" initial)
        set(name "${CMAKE_MATCH_1}${initial}${CMAKE_MATCH_3}")
    endwhile()
    set(${output} "${name}" PARENT_SCOPE)
endfunction()

# Adds every subdirectory that has a CMakeLists.txt.
function(oscilab_add_subdirectories)
    file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH directory)
        add_subdirectory("${directory}")
    endforeach()
endfunction()

# Stops the configuration when a link points against app -> widgets, hw -> core.
function(oscilab_check_layering target)
    file(RELATIVE_PATH directory "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
    string(REGEX MATCH "^[a-z]+" layer "${directory}")
    set(forbidden_in_core "^(hw_|widgets|app_|Qt6::)")
    set(forbidden_in_hw "^(widgets|app_|Qt6::)")
    set(forbidden_in_widgets "^(hw_|app_)")
    foreach(dependency IN LISTS ARGN)
        if(DEFINED forbidden_in_${layer} AND dependency MATCHES "${forbidden_in_${layer}}")
            message(FATAL_ERROR "${target} is in ${layer}/ and may not link ${dependency}")
        endif()
    endforeach()
endfunction()

function(oscilab_configure target)
    cmake_parse_arguments(arg "QT" "" "SOURCES;EXCLUDE;KERNELS;PUBLIC;PRIVATE" ${ARGN})
    if(NOT arg_SOURCES)
        set(arg_SOURCES *.cpp)
    endif()
    file(GLOB arg_SOURCES CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${arg_SOURCES})
    list(REMOVE_ITEM arg_SOURCES ${arg_EXCLUDE} ${arg_KERNELS})
    oscilab_check_layering(${target} ${arg_PUBLIC} ${arg_PRIVATE})

    target_sources(${target} PRIVATE ${arg_SOURCES} ${arg_KERNELS})
    target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
    target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Wno-missing-field-initializers
        -fno-math-errno)
    if(arg_KERNELS)
        target_link_libraries(${target} PRIVATE PkgConfig::Highway)
        set_source_files_properties(${arg_KERNELS} PROPERTIES
            SKIP_UNITY_BUILD_INCLUSION ON
            # Watching the scope of every vector would keep them all out of registers.
            COMPILE_OPTIONS "$<$<NOT:$<CONFIG:Unoptimised>>:-O3>;$<$<CONFIG:Sanitized>:-fno-sanitize-address-use-after-scope>"
            COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
    endif()
    set_target_properties(${target} PROPERTIES AUTOMOC ${arg_QT})
    oscilab_tidy(${target} SOURCES ${arg_SOURCES} KERNELS ${arg_KERNELS})
endfunction()

function(oscilab_library target)
    add_library(${target} STATIC)
    oscilab_configure(${target} ${ARGN})
    if(target MATCHES "^core_")
        set_property(GLOBAL APPEND PROPERTY OSCILAB_CORE_LIBRARIES ${target})
    endif()
endfunction()

function(oscilab_program target)
    add_executable(${target})
    oscilab_configure(${target} ${ARGN})
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
    add_dependencies(programs ${target})
endfunction()

# One program of Qt Test classes; each <name>_test.cpp in it is one CTest test.
function(oscilab_tests target)
    add_executable(${target})
    oscilab_configure(${target} QT ${ARGN})
    target_link_libraries(${target} PRIVATE test_support)
    # -O1 halves the build time; the code under test stays -O2.
    target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Unoptimised>>:-O1>)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        if(source MATCHES "(([a-z0-9_]+)_test)\\.cpp$")
            add_test(NAME ${target}.${CMAKE_MATCH_2} COMMAND ${target} ${CMAKE_MATCH_1})
            set_tests_properties(${target}.${CMAKE_MATCH_2} PROPERTIES
                ENVIRONMENT QTEST_FUNCTION_TIMEOUT=7200000 # CTest's timeout is the only one
                TIMEOUT $<IF:$<OR:$<BOOL:${CMAKE_CROSSCOMPILING}>,$<CONFIG:Sanitized>>,7200,900>)
        endif()
    endforeach()
endfunction()
