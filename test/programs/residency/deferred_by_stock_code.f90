! A deferred target that stock flang has compiled writes to an array of which our kernel reads another part.
! levels: -O2
! modes: device
!--- later.f90 stock
subroutine fill_later(a, gate)
  real(8) :: a(400), gate(8)
  !$omp target nowait depend(out: gate)
  do i = 1, 20000000
    gate(1) = sqrt(gate(1) + 2)
  end do
  !$omp end target
  !$omp target nowait depend(in: gate)
  a(400) = 7
  !$omp end target
end subroutine
!--- main.f90
program deferred_by_stock_code
  implicit none
  real(8) :: a(400), b(400), gate(8)
  a = 1
  gate = 0
  call fill_later(a, gate)
  !$omp target map(from: b)
  b = a(1)
  !$omp end target
  call wait_a_while()
  !$omp taskwait
  if (a(400) /= 7 .or. b(9) /= 1) error stop 'FAIL'
  print *, 'PASS'
contains
  ! It runs no code but ours.
  subroutine wait_a_while()
    use omp_lib
    real(8) :: start
    start = omp_get_wtime()
    do while (omp_get_wtime() < start + 1)
    end do
  end subroutine
end program
