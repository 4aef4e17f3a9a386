oscilab_tests(lesson_tests
    PRIVATE app_lessons app_window)
add_dependencies(lesson_tests oscilab-cli)
