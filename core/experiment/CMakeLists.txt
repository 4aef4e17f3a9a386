oscilab_library(core_experiment
    SOURCES *.cpp sweep/*.cpp
    PUBLIC core_mlp core_onn core_plot core_reservoir
    PRIVATE PkgConfig::Sound) # for the SHA-256 of libavutil
