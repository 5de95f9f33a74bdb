add_subdirectory(Circuit)
add_subdirectory(Exec)
add_subdirectory(FHE)
