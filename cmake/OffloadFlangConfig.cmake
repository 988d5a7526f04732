# find_package(OffloadFlang) gives a project whose Fortran compiler is offload-flang:
#
#   OFFLOAD_FLAGS                    a cache variable with the options that say how to offload
#   offload_flang_targets(TARGET...) compiles the Fortran of these targets with them, and has offload-flang link each
#
# CMake would link a target that has any C++ with the C++ compiler, which has none of a GPU's runtimes.

set(OFFLOAD_FLAGS -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu CACHE STRING "How to offload")

function(offload_flang_targets)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:Fortran>:${OFFLOAD_FLAGS}>")
    target_link_options(${target} PRIVATE ${OFFLOAD_FLAGS})
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE Fortran)
  endforeach()
endfunction()
