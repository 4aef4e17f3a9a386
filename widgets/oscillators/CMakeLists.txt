oscilab_library(widgets_oscillators QT
    PUBLIC widgets core_onn_lab)
