oscilab_tests(learning_tests
    PRIVATE app_learning widgets_learning widgets_oscillators)
add_dependencies(learning_tests oscilab-cli)
