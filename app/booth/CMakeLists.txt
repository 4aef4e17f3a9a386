find_package(Qt6 REQUIRED COMPONENTS DBus)
if(LINUX)
    pkg_check_modules(Xcb REQUIRED IMPORTED_TARGET xcb)
endif()

oscilab_library(app_booth QT
    PUBLIC app_sound core_onn_lab widgets_graphs
    PRIVATE core_assets widgets_oscillators Qt6::DBus $<TARGET_NAME_IF_EXISTS:PkgConfig::Xcb>)
