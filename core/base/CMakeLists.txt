oscilab_library(core_base
    PRIVATE PkgConfig::Utf8proc)
target_compile_definitions(core_base PUBLIC OSCILAB_VERSION="${PROJECT_VERSION}")
