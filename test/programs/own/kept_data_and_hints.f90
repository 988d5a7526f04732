! Kept and lent data stay right when a later launch writes to them, lists them twice, or takes a bound from them.
! levels: -O2 -g
! modes: device
module hinted
  implicit none
contains
  subroutine copy(to, from)
    integer :: to(4), from(4), i
    !$omp target teams distribute parallel do
    do i = 1, 4
      to(i) = from(i) + 1
    end do
  end subroutine
  subroutine fill(a, n)
    integer :: a(4), n, i
    !$omp target
    do i = 1, n
      a(i) = 1
    end do
    !$omp end target
  end subroutine
  subroutine write_after_loan()
    integer :: a(4), b(4), step
    a = 0; b = 0
    do step = 1, 3
      ! This kernel is in the loop, and no other of this routine's writes to `a`, so `a` is lent at once.
      !$omp target
      b(1) = a(1) + 1
      !$omp end target
      call copy(a, b)
    end do
    if (a(1) /= 6) error stop 'FAIL: a write went past a loan'
  end subroutine
end module

program kept_data_and_hints
  use hinted
  implicit none
  integer :: a(4), b(4), counts(4), step
  integer, target :: shared(4)
  integer, pointer :: first(:), second(:)
  call write_after_loan()

  a = 7; counts = 4
  do step = 1, 1
    !$omp target
    counts(1) = 2
    !$omp end target
    call fill(a, counts(1))
  end do
  if (any(a /= [1, 1, 7, 7])) error stop 'FAIL: the bound was out of date'

  shared = 0; first => shared; second => shared
  do step = 1, 3
    !$omp target map(to: first) map(tofrom: second(1:2))
    second(1) = first(1) + 1
    !$omp end target
    !$omp target
    shared(4) = shared(1)
    !$omp end target
  end do
  b = shared
  shared = 0
  do step = 1, 3
    !$omp target map(to: first) map(tofrom: second(1:2))
    second(1) = first(1) + 1
    !$omp end target
    !$omp taskwait
    !$omp target
    shared(4) = shared(1)
    !$omp end target
    !$omp taskwait
  end do
  if (any(b /= shared)) error stop 'FAIL: keeping changed what overlapping maps do'
  print *, 'PASS'
end program
