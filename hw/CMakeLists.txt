add_subdirectory(audio)
add_subdirectory(link)
add_subdirectory(sim)
add_subdirectory(board)
