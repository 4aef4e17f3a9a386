oscilab_library(app_experiments QT
    PUBLIC app_shell)
