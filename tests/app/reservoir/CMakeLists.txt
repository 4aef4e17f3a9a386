oscilab_tests(reservoir_page_tests
    PRIVATE app_window)
