! Arrays of run-time size, with gaps, of narrow elements, or private to a thread are reduced, also beside host code.
! early: omp-repair-run-time-reductions
module routines
  implicit none
contains
  subroutine explicit_shape(bins, n)
    integer :: n, i
    real(8) :: bins(2, n / 2)
    !$omp target teams distribute parallel do reduction(+: bins)
    do i = 1, 600
      bins(mod(i, 2) + 1, mod(i, n) / 2 + 1) = bins(mod(i, 2) + 1, mod(i, n) / 2 + 1) + 1
    end do
    !$omp parallel do reduction(+: bins)
    do i = 1, n / 2
      bins(:, i) = bins(:, i) + 1
    end do
  end subroutine
  subroutine assumed_shape(peaks)
    integer(8) :: peaks(0:, 2:)
    integer :: i
    !$omp target teams distribute reduction(max: peaks)
    do i = 0, 59
      peaks(mod(i, 2), 2 + mod(i, 3)) = max(peaks(mod(i, 2), 2 + mod(i, 3)), int(i, 8))
    end do
  end subroutine
end module
program reductions_of_any_array
  use routines
  implicit none
  real(8) :: few(4), many(200)
  integer(8) :: peaks(4, 3)
  integer, allocatable :: products(:)
  integer(1) :: bytes(5)
  integer(2) :: halves(3)
  logical(1) :: found(3)
  integer :: own(2), rows(2, 40), i, j

  few = 0; many = 0
  call explicit_shape(few, 4)
  call explicit_shape(many, 200)
  if (any(few /= 151) .or. any(many /= 4)) error stop 'FAIL: explicit shape'
  peaks = -1
  call assumed_shape(peaks)
  if (any(peaks(:2, :) /= reshape([54, 57, 58, 55, 56, 59], [2, 3])) .or. any(peaks(3:, :) /= -1)) error stop 'FAIL: assumed shape'

  allocate (products(-1:1), source=1)
  !$omp target map(tofrom: products)
  !$omp parallel
  do j = 1, 2
    !$omp do reduction(*: products)
    do i = 1, 9
      products(mod(i, 3) - 1) = products(mod(i, 3) - 1) * 2
    end do
  end do
  !$omp end parallel
  !$omp end target
  if (any(products /= 64)) error stop 'FAIL: allocatable'
  deallocate (products)

  bytes = 0; halves = 0; found = .false.
  !$omp target teams distribute parallel do reduction(+: bytes, halves) reduction(.or.: found)
  do i = 1, 100
    bytes(mod(i, 5) + 1) = bytes(mod(i, 5) + 1) + 1_1
    halves(3) = halves(3) + int(i, 2)
    found(3) = found(3) .or. i == 7
  end do
  if (any(bytes /= 20) .or. any(halves /= [0, 0, 5050]) .or. count(found) /= 1) error stop 'FAIL: narrow elements'

  !$omp target teams distribute parallel do private(own)
  do j = 1, 40
    own(1) = j
    own(2) = 0
    !$omp parallel do reduction(+: own)
    do i = 1, 10
      own(mod(i, 2) + 1) = own(mod(i, 2) + 1) + i
    end do
    rows(1, j) = own(1)
    rows(2, j) = own(2)
  end do
  if (any(rows(1, :) /= [(30 + j, j = 1, 40)]) .or. any(rows(2, :) /= 25)) error stop 'FAIL: a private original'
  print *, 'PASS'
end program
