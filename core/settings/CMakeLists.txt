oscilab_library(core_settings PUBLIC core_base nlohmann_json::nlohmann_json)
