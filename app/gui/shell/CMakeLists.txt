oscilab_library(app_shell QT
    PUBLIC core_catalog hw_board widgets)
