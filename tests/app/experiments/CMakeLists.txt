oscilab_tests(experiment_app_tests
    PRIVATE app_window)
add_dependencies(experiment_app_tests oscilab oscilab-cli)
