oscilab_library(app_sound QT
    PUBLIC app_shell core_speech
    PRIVATE hw_audio)
