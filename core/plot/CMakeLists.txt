oscilab_library(core_plot PUBLIC core_io)
