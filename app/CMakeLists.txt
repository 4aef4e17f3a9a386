add_subdirectory(pictures)
add_subdirectory(boardd)
add_subdirectory(cli)
add_subdirectory(gui)
