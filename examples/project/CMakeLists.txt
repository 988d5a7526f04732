cmake_minimum_required(VERSION 3.24)
project(waves Fortran)

set(OFFLOAD_FLAGS -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu CACHE STRING "How to offload")
add_compile_options(${OFFLOAD_FLAGS})
add_link_options(${OFFLOAD_FLAGS})

add_library(kernels STATIC kernels.f90)
add_executable(waves main.F90 checksum.f)
target_compile_definitions(waves PRIVATE LAUNCHES=4)
target_link_libraries(waves kernels)
