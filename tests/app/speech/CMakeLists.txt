oscilab_tests(speech_app_tests
    PRIVATE app_window app_training speech_test_support)
add_dependencies(speech_app_tests oscilab-cli)
