oscilab_library(core_audio
    PUBLIC core_io
    PRIVATE PkgConfig::Sound)
target_include_directories(core_audio SYSTEM PRIVATE ${FFmpeg_INCLUDE_DIRS})
