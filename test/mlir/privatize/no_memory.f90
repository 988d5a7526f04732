! A launch that cannot allocate its block stops with a message.
! RUN: offload-flang -fopenmp %s -Wl,--wrap=malloc -o %t
! RUN: not --crash %t 2>&1 | FileCheck %s
! CHECK: offload-opt: cannot allocate the data of a target
function refuse(bytes) bind(c, name='__wrap_malloc')
  use iso_c_binding
  integer(c_size_t), value :: bytes
  type(c_ptr) :: refuse
  interface
    type(c_ptr) function malloc(bytes) bind(c, name='__real_malloc')
      import
      integer(c_size_t), value :: bytes
    end function
  end interface
  refuse = c_null_ptr
  if (bytes /= 1237) refuse = malloc(bytes)
end function

program no_memory
  character(1237) :: text
  text = 'x'
  !$omp target nowait firstprivate(text)
  text(1:1) = 'y'
  !$omp end target
  !$omp taskwait
end program
