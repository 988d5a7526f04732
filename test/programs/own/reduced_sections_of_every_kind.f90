! A reduction of a section touches no other element, whatever the array, the type and the operator.
! levels: -O0 -O2
! product-flags: --offload-sanitize
module tallies
  implicit none
  complex(8) :: waves(-3:40)
contains
  subroutine column(a, j, n)
    real :: a(:, :)
    integer :: j, n, i
    !$omp target teams distribute parallel do reduction(max: a(2:3, j))
    do i = 1, n
      a(2 + mod(i, 2), j) = max(a(2 + mod(i, 2), j), real(i))
    end do
  end subroutine

  subroutine beside_larger_map(a, n)
    integer :: n, i
    integer(8) :: a(0:n)
    !$omp target teams distribute parallel do map(tofrom: a(2:n - 1)) reduction(*: a(5))
    do i = 1, 10
      a(5) = a(5)*2
    end do
  end subroutine
end module

program reduced_sections_of_every_kind
  use tallies, only: column, beside_larger_map, signals => waves
  implicit none
  real :: grid(4, 5)
  integer(8) :: powers(0:20)
  integer, allocatable :: counts(:)
  logical :: fine(300)
  integer :: pair(6, 6), i
  grid = -1
  call column(grid, 4, 50)
  if (any(grid(2:3, 4) /= [50, 49]) .or. count(grid == -1) /= 18) error stop 1
  powers = 1
  call beside_larger_map(powers, 20)
  if (powers(5) /= 1024 .or. sum(powers) /= 1044) error stop 2

  allocate(counts(10:500), source=1)
  signals = 0
  fine = .true.
  !$omp target teams distribute parallel do reduction(+: counts(100:101), signals(7)) reduction(.and.: fine(200))
  do i = 1, 100
    counts(100 + mod(i, 2)) = counts(100 + mod(i, 2)) + 1
    signals(7) = signals(7) + (0, 1)
    fine(200) = fine(200) .and. i /= 77
  end do
  if (any(counts(100:101) /= 51) .or. sum(counts) /= 591) error stop 3
  if (signals(7) /= (0, 100) .or. count(signals /= 0) /= 1 .or. fine(200) .or. count(fine) /= 299) error stop 4

  !$omp target data map(tofrom: counts(20:21))
  !$omp target map(tofrom: counts(20:21))
  !$omp parallel do reduction(+: counts(20:21))
  do i = 1, 10
    counts(21) = counts(21) + 1
  end do
  !$omp end target
  !$omp end target data
  if (counts(21) /= 11 .or. sum(counts) /= 601) error stop 5

  pair = 0
  !$omp target teams distribute reduction(+: pair(5, 2), pair(2, 4))
  do i = 1, 10
    pair(5, 2) = pair(5, 2) + 1
    pair(2, 4) = pair(2, 4) + 2
  end do
  if (pair(5, 2) /= 10 .or. pair(2, 4) /= 20 .or. sum(pair) /= 30) error stop 6
  deallocate(counts)
  print *, 'PASS'
end program
