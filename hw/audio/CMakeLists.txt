oscilab_library(hw_audio
    PUBLIC core_base
    PRIVATE PkgConfig::PortAudio Threads::Threads)
