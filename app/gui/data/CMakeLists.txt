oscilab_library(app_data QT
    PUBLIC app_shell core_data_lab)
