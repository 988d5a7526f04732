! An exit through an optional pointer dummy undoes an entry through one that is not optional.
! modes: device
module helpers
  implicit none
contains
  subroutine enter(p)
    real, pointer :: p(:)
    !$omp target enter data map(to: p)
  end subroutine

  subroutine leave(p)
    real, pointer, optional :: p(:)
    !$omp target exit data map(from: p)
  end subroutine
end module

program exit_of_optional_pointer
  use helpers
  implicit none
  real, pointer :: p(:)
  allocate(p(4), source=1.)
  call enter(p)
  call leave(p)
  if (any(p /= 1)) error stop 'FAIL'
  deallocate(p)
  print *, 'PASS'
end program
