oscilab_library(app_boards QT
    PUBLIC app_shell)
