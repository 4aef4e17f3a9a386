oscilab_library(core_signal
    KERNELS cochlea_kernel.cpp signal_kernels.cpp
    PUBLIC core_math core_settings
    PRIVATE PkgConfig::Fftw)
