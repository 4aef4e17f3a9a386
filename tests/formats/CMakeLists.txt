oscilab_tests(format_tests
    PRIVATE app_booth app_common core_lesson)
add_dependencies(format_tests oscilab-cli)
