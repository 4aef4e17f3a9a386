oscilab_library(core_math
    KERNELS gemm.cpp gram_double.cpp
    PUBLIC core_base Eigen3::Eigen
    PRIVATE TBB::tbb)
