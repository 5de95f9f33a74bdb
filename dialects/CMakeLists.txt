add_subdirectory(Circuit)
