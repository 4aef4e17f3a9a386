oscilab_library(app_speech QT
    PUBLIC app_sound)
