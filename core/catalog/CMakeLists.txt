# Each lab adds its own library to core_labs.
oscilab_library(core_catalog PUBLIC core_labs)
