# The parts of oscilab-boardd. app/boardd/arm builds them for the Zynq too.
oscilab_library(hw_daemon
    PUBLIC hw_protocol core_onn_portable Threads::Threads
    PRIVATE hw_onn_registers)
