oscilab_tests(lab_tests PRIVATE app_window)
add_dependencies(lab_tests oscilab-cli)
