add_subdirectory(oscillators)
add_subdirectory(board)
add_subdirectory(booth)
add_subdirectory(speech)
