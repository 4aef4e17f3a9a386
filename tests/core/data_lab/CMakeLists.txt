oscilab_tests(data_tests
    PRIVATE core_data_lab)
