oscilab_tests(booth_tests
    PRIVATE app_booth hw_sim speech_test_support widgets_oscillators)
add_dependencies(booth_tests oscilab)
