cmake_minimum_required(VERSION 3.24)
project(ring Fortran)

set(OFFLOAD_FLAGS -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu CACHE STRING "How to offload")
add_compile_options(${OFFLOAD_FLAGS})
add_link_options(${OFFLOAD_FLAGS})

find_package(MPI REQUIRED)
add_executable(ring ring.f90 total.f)
target_link_libraries(ring MPI::MPI_Fortran)
