oscilab_tests(shell_tests
    PRIVATE app_shell hw_sim)
