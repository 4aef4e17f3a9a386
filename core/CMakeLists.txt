add_library(core_labs INTERFACE)
set_property(GLOBAL APPEND PROPERTY OSCILAB_CORE_LIBRARIES core_labs)
oscilab_add_subdirectories()
