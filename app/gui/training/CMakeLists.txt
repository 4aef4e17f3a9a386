oscilab_library(app_training QT
    PUBLIC app_speech)
