oscilab_library(core_reservoir_lab
    SOURCES *.cpp instrument/*.cpp
    PUBLIC core_experiment core_speech)
target_link_libraries(core_labs INTERFACE core_reservoir_lab)
