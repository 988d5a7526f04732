! A return leaves two data regions, of which one starts straight after the other.
program return_in_nested_data_regions
  implicit none
  integer :: a(100), b(100), early
  do early = 0, 1
    a = 0
    b = 0
    call add(a, b, early == 1)
    if (any(a /= 1) .or. any(b /= 12 - 10 * early)) error stop 'FAIL'
  end do
  print *, 'PASS'
contains
  subroutine add(a, b, returns)
    integer :: a(100), b(100)
    logical :: returns
    !$omp target data map(tofrom: a)
    !$omp target data map(tofrom: b)
    !$omp target
    a = a + 1
    b = b + 2
    !$omp end target
    if (returns) return
    !$omp end target data
    !$omp end target data
    b = b + 10
  end subroutine
end program
