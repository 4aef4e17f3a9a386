oscilab_library(core_ising
    KERNELS kernels.cpp
    PUBLIC core_experiment)
target_link_libraries(core_labs INTERFACE core_ising)
