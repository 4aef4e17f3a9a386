oscilab_library(app_bench QT
    PUBLIC app_data)
