add_subdirectory(ringsmith-opt)
