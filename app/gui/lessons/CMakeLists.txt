oscilab_library(app_lessons QT
    PUBLIC app_shell core_lesson)
