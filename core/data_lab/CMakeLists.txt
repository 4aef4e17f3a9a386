oscilab_library(core_data_lab
    PUBLIC core_reservoir_lab)
target_link_libraries(core_labs INTERFACE core_data_lab)
