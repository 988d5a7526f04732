! `copyprivate` gives each thread of a kernel scalars, arrays and structures, also in a routine that the kernel calls.
! levels: -O2
module choices
  implicit none
  type :: pair
    integer :: first
    real(8) :: second
  end type
contains
  integer function agreed()
    integer :: k
    k = 0
    !$omp single
    k = 3
    !$omp end single copyprivate(k)
    agreed = k
  end function
end module

program copyprivate_of_every_kind
  use choices
  implicit none
  integer :: wrong, table(70), i
  type(pair) :: both
  complex(8) :: z
  wrong = 0
  !$omp target parallel num_threads(4) private(both, z, i) map(tofrom: wrong)
  both%first = 0
  both%second = 0
  z = 0
  !$omp single
  both%first = 1
  both%second = 2
  z = (4, 5)
  !$omp end single copyprivate(both, z)
  i = agreed()
  if (both%first /= 1 .or. both%second /= 2 .or. z /= (4, 5) .or. i /= 3) then
    !$omp atomic
    wrong = wrong + 1
  end if
  !$omp end target parallel

  !$omp target teams num_teams(2) map(tofrom: wrong)
  !$omp parallel private(table)
  table(70) = 0
  !$omp single
  do i = 1, 70
    table(i) = i
  end do
  !$omp end single copyprivate(table)
  if (table(70) /= 70 .or. table(1) /= 1) then
    !$omp atomic
    wrong = wrong + 1
  end if
  !$omp end parallel
  !$omp end target teams
  if (wrong /= 0) error stop 'FAIL'
  print *, 'PASS'
end program
