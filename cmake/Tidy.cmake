# The `tidy` target. Most of clang-tidy's time goes into Qt's and Eigen's headers, so all files of
# a target are checked as one unit, and only when one of its objects has been rebuilt.
add_custom_target(tidy)

function(oscilab_tidy target)
    cmake_parse_arguments(arg "" "" "SOURCES;KERNELS" ${ARGN})
    # Clang would otherwise parse Debian's libstdc++ 12 headers instead of the compiler's.
    set(standard_library ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
    list(FILTER standard_library INCLUDE REGEX "/c\\+\\+")
    list(TRANSFORM standard_library PREPEND -isystem)
    set(stem "${PROJECT_BINARY_DIR}/tidy/${target}")

    list(TRANSFORM arg_SOURCES REPLACE "^(.+)$"
        "#include \"${CMAKE_CURRENT_SOURCE_DIR}/\\1\" // NOLINT(bugprone-suspicious-include)\n")
    list(JOIN arg_SOURCES "" includes)
    # Clang's analyser treats included .cpp files as main files only under this file name.
    file(GENERATE OUTPUT "${stem}-UnifiedSource.cpp" CONTENT "${includes}")
    list(TRANSFORM arg_KERNELS PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")

    set(directories "$<FILTER:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,EXCLUDE,^(${PROJECT_SOURCE_DIR}|/usr/include)$>")
    add_custom_command(OUTPUT "${stem}.passed"
        COMMAND clang-tidy-22 --quiet "--config-file=${PROJECT_SOURCE_DIR}/.clang-tidy"
            "${stem}-UnifiedSource.cpp" ${arg_KERNELS} -- -std=c++23 -nostdinc++ ${standard_library} -fPIC -fno-caret-diagnostics
            -DHWY_COMPILE_ONLY_STATIC "-I${PROJECT_SOURCE_DIR}"
            "-isystem$<JOIN:${CMAKE_CURRENT_BINARY_DIR}/${target}_autogen/include;${directories},;-isystem>"
            "-D$<JOIN:NDEBUG;$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>,;-D>"
        COMMAND "${CMAKE_COMMAND}" -E touch "${stem}.passed"
        DEPENDS "$<TARGET_OBJECTS:${target}>" "${PROJECT_SOURCE_DIR}/.clang-tidy"
        COMMENT "clang-tidy ${target}"
        COMMAND_EXPAND_LISTS VERBATIM)
    add_custom_target(tidy_${target} DEPENDS "${stem}.passed")
    add_dependencies(tidy_${target} ${target})
    add_dependencies(tidy tidy_${target})
endfunction()
