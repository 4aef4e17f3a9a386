oscilab_tests(command_tests
    PRIVATE core_io)
add_dependencies(command_tests oscilab oscilab-cli)
