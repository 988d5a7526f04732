! Data stays again once a taskwait, or the end of a taskgroup, has waited for the deferred targets.
! levels: -O2
! max-copies: 10
program after_deferred_targets
  implicit none
  real(8) :: a(500)
  a = 0
  !$omp target nowait
  a = a + 1
  !$omp end target
  !$omp taskwait
  call advance()
  !$omp taskgroup
  !$omp target nowait
  a = a + 1
  !$omp end target
  !$omp end taskgroup
  call advance()
  if (any(a /= 42)) error stop 'FAIL'
  print *, 'PASS'
contains
  subroutine advance()
    integer :: step
    do step = 1, 20
      !$omp target
      a = a + 1
      !$omp end target
    end do
  end subroutine
end program
