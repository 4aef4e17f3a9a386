oscilab_library(app_learning QT
    PUBLIC app_shell core_experiment
    PRIVATE widgets_learning)
