oscilab_library(test_onn_model
    SOURCES reference_model.cpp
    PUBLIC core_onn)

oscilab_tests(onn_tests
    SOURCES *_test.cpp
    PRIVATE core_onn_lab test_onn_model)
