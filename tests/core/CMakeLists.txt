oscilab_tests(foundation_tests
    SOURCES io/*.cpp math/*.cpp settings/*.cpp
    PRIVATE core_io)

oscilab_tests(mlp_tests
    SOURCES mlp/*.cpp
    PRIVATE core_mlp)

oscilab_tests(signal_tests
    SOURCES audio/*.cpp signal/*.cpp
    PRIVATE speech_test_support)

oscilab_tests(speech_tests
    SOURCES nn/*.cpp speech/*.cpp
    PRIVATE speech_test_support)

oscilab_tests(experiment_tests
    SOURCES experiment/*.cpp reservoir/*.cpp reservoir_lab/*.cpp
    PRIVATE core_catalog)

oscilab_add_subdirectories()
