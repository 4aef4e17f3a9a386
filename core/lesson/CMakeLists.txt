oscilab_library(core_lesson
    PUBLIC core_catalog
    PRIVATE core_assets)
