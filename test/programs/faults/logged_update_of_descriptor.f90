! An update of a record with an attached pointer ends, though the runtime logs each copy.
! The runtime locks the entry next below a block of its heap, so the record is static and its pointee on the stack.
! levels: -O0
! modes: device
! fails: hang: updating
! env: LIBOMPTARGET_INFO=40 LD_PRELOAD=
! timeout: 3
program logged_update_of_descriptor
  implicit none
  type :: state
    integer :: n
    integer, pointer :: p(:)
  end type
  type(state), save :: s
  call update()
  print *, 'PASS'
contains
  recursive subroutine update()
    integer, target :: values(4)
    integer :: seen
    values = 1
    s%n = 1
    s%p => values
    !$omp target data map(to: s, s%p)
    s%n = 2
    write (0, *) 'updating'
    !$omp target update to(s)
    !$omp target map(from: seen)
    seen = s%n + s%p(1)
    !$omp end target
    !$omp end target data
    if (seen /= 3) error stop 'FAIL'
  end subroutine
end program
