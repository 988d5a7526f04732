! Under unified shared memory, kernels and routines of other files use the host's `declare target` variables.
! product-flags: --offload-check
! warns: what the kernel writes to 'gain' is lost
! early: omp-repair-unified-variables
! maps-nothing: memory is unified
!--- knobs.f90
module knobs
  implicit none
  !$omp requires unified_shared_memory
  integer :: gain = 1
  !$omp declare target(gain)
end module
!--- main.f90
module amplifier
  use knobs
  implicit none
  !$omp requires unified_shared_memory
contains
  subroutine double_gain()
    !$omp declare target
    gain = 2 * gain
  end subroutine
end module
program unified_variable_of_another_file
  use amplifier
  implicit none
  gain = 5
  !$omp target
  call double_gain()
  gain = gain + 1
  !$omp end target
  if (gain /= 11) error stop 'FAIL'
  print *, 'PASS'
end program
