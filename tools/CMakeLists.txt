add_subdirectory(ringsmith)
add_subdirectory(ringsmith-opt)
add_subdirectory(ringsmith-translate)
