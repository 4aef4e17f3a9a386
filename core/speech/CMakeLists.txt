oscilab_library(core_speech
    PUBLIC core_audio core_experiment core_nn core_signal
    PRIVATE core_assets)
target_link_libraries(core_labs INTERFACE core_speech)
