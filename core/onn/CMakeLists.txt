set(portable_sources engine.cpp incremental_learner.cpp pattern_sets.cpp phases.cpp weights.cpp)
set(engine_sources full_precision_recall.cpp learning.cpp noisy_periods.cpp packed_weights.cpp
    perceptron_rule.cpp software_engine.cpp)
set(kernels dense_kernels.cpp recall_kernel.cpp)

# What a board's own processor needs: no Highway, oneTBB, Eigen or FFmpeg.
oscilab_library(core_onn_portable
    SOURCES ${portable_sources}
    PUBLIC core_settings
    PRIVATE core_assets)
# With no fused multiply-add, every processor learns the very same weights.
target_compile_options(core_onn_portable PRIVATE -O3 -ffp-contract=off)

oscilab_library(core_onn
    SOURCES ${engine_sources}
    KERNELS ${kernels}
    PUBLIC core_onn_portable core_io core_math)
target_compile_options(core_onn PRIVATE -O3)

# Networks with named patterns, their files, the analogue model and the experiments.
oscilab_library(core_onn_lab
    EXCLUDE ${portable_sources} ${engine_sources} ${kernels}
    PUBLIC core_experiment)
target_link_libraries(core_labs INTERFACE core_onn_lab)
