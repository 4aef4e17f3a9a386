add_executable(oscilab-bench EXCLUDE_FROM_ALL)
oscilab_configure(oscilab-bench
    SOURCES *.cpp ../support/reference_cochlea.cpp
    EXCLUDE mlp_peers.cpp
    KERNELS root_rate.cpp
    PRIVATE app_booth app_window app_oscillators widgets_oscillators core_mlp core_speech core_assets benchmark::benchmark PkgConfig::Highway)
set_target_properties(oscilab-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# The perceptron's peers. The Eigen loop is built for the host CPU, so it is a separate program.
find_library(fann_library floatfann)
if(fann_library)
    add_executable(oscilab-mlp-peers EXCLUDE_FROM_ALL mlp_peers.cpp)
    target_compile_options(oscilab-mlp-peers PRIVATE -O3 -march=native)
    target_link_libraries(oscilab-mlp-peers PRIVATE Eigen3::Eigen ${fann_library})
    set_target_properties(oscilab-mlp-peers PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
    add_dependencies(oscilab-bench oscilab-mlp-peers)
endif()
