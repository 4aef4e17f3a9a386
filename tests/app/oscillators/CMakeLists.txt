oscilab_tests(oscillators_tests
    PRIVATE app_oscillators app_common widgets_oscillators)
add_dependencies(oscillators_tests oscilab-cli)
