cmake_minimum_required(VERSION 3.21)
project(User LANGUAGES C)

find_package(Ringsmith 0.1 REQUIRED)
ringsmith_add_circuit(vote vote.circ OPTIONS --ring 257 --insecure)
ringsmith_add_circuit(voter vote.circ CLIENT OPTIONS --ring 257 --insecure)
ringsmith_add_circuit(both outer.v inner.v OPTIONS -I include -D W=2 --ring 257 --insecure)

add_executable(user user.c)
target_compile_options(user PRIVATE -std=c99 -pedantic -Wall -Wextra -Werror)
target_link_libraries(user PRIVATE vote voter)
