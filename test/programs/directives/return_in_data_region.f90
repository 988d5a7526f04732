! A `return` inside data regions copies their data back, leaves nothing mapped, and skips the rest of the routine.
program return_in_data_region
  implicit none
  integer :: a(4), b(4), stage
  do stage = 1, 4
    a = 0
    b = 0
    call advance(a, b, stage)
    if (any(a /= min(stage, 3)) .or. any(b /= (stage + 1) / 3 + stage / 4)) error stop 1
  end do
  print *, 'PASS'
contains
  subroutine advance(a, b, stage)
    integer :: a(4), b(4), stage, k
    !$omp target data map(tofrom: a)
    !$omp target
    a = 1
    !$omp end target
    if (stage == 1) return
    !$omp target data map(tofrom: b)
    do k = 2, 3
      !$omp target
      a = k
      b = 1
      !$omp end target
      if (stage == k) then
        return
      end if
    end do
    !$omp end target data
    !$omp end target data
    b = 2
  end subroutine
end program
