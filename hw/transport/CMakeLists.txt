# No transport initialises its library until a board is requested.
oscilab_library(hw_transport
    SOURCES *.cpp */*.cpp
    PUBLIC hw_protocol
    PRIVATE PkgConfig::Usb Threads::Threads)
