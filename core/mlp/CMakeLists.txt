oscilab_library(core_mlp
    EXCLUDE experiment.cpp
    KERNELS kernels.cpp
    PUBLIC core_nn core_plot)

oscilab_library(core_mlp_lab
    SOURCES experiment.cpp
    PUBLIC core_experiment)
target_link_libraries(core_labs INTERFACE core_mlp_lab)
