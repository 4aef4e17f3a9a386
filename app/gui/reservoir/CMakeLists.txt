oscilab_library(app_reservoir QT
    PUBLIC app_shell)
