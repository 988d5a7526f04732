! An atomic operation may meet a private variable, and a complex one.
module counting
  implicit none
contains
  subroutine step(counter, largest, old)
    !$omp declare target
    integer :: counter, old
    real(8) :: largest
    !$omp atomic capture
    old = counter
    counter = counter + 1
    !$omp end atomic
    !$omp atomic
    largest = max(largest, 2d0)
    !$omp atomic write
    old = 5
  end subroutine
end module
program atomic_anywhere
  use counting
  implicit none
  integer :: counters(2), old, got(70), i
  real(8) :: largest(2)
  complex(4) :: narrow
  complex(8) :: wide
  narrow = 0; wide = 0
  !$omp target teams distribute parallel do private(counters, largest, old) map(tofrom: narrow, wide)
  do i = 1, 70
    counters(1) = i; counters(2) = i
    largest(1) = 0; largest(2) = 0
    call step(counters(mod(i, 2) + 1), largest(mod(i, 2) + 1), old)
    got(i) = counters(1) + counters(2) + int(largest(1) + largest(2)) + old
    !$omp atomic
    narrow = narrow + (1, 2)
    !$omp atomic
    wide = wide + (3d0, 4d0)
  end do
  if (any(got /= [(2 * i + 8, i = 1, 70)])) error stop 'FAIL: private'
  if (narrow /= (70, 140) .or. wide /= (210d0, 280d0)) error stop 'FAIL: complex'
  print *, 'PASS'
end program
