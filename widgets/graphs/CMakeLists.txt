oscilab_library(widgets_graphs QT
    PUBLIC widgets core_ising)
