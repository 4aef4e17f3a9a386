oscilab_library(core_nn
    KERNELS layer_kernels.cpp oscillator_kernels.cpp
    PUBLIC core_io core_reservoir)
