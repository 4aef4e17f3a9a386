oscilab_library(widgets_learning
    PUBLIC widgets core_mlp)
