oscilab_library(app_oscillators QT
    PUBLIC app_shell core_onn_lab
    PRIVATE app_common widgets_oscillators)
