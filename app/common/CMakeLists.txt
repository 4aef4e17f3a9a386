oscilab_library(app_common
    PUBLIC core_onn_lab
    PRIVATE Qt6::Gui)
