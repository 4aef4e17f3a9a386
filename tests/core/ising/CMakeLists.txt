oscilab_tests(ising_tests
    PRIVATE core_ising)
