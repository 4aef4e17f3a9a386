oscilab_library(app_graphs QT
    PUBLIC app_shell widgets_graphs)
