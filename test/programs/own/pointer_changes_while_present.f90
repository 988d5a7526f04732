! A copy back of a record leaves the host's pointer component as the host has set it.
program pointer_changes_while_present
  implicit none
  type :: state
    integer :: n
    integer, pointer :: p(:)
  end type
  type(state) :: s
  integer, target :: first(4), second(6)
  first = 1
  s%n = 1
  s%p => first
  !$omp target enter data map(to: s)
  !$omp target enter data map(to: s%p)
  !$omp target exit data map(release: s%p)
  s%p => second
  !$omp target exit data map(from: s)
  if (.not. associated(s%p, second)) error stop 'FAIL'
  print *, 'PASS'
end program
