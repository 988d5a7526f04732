! Each kind of array moves one way only, when a kernel only reads it or wholly overwrites it.
! levels: -O2
! max-bytes-to: 121000
! max-bytes-from: 121000
module fields
  implicit none
  real(8), allocatable :: shared(:, :)
contains
  subroutine stencil(new, old, weights, n, m)
    integer :: n, m, i, j
    real(8) :: new(:, :), weights(0:n - 1, m)
    real(8), allocatable :: old(:, :)
    !$omp target teams distribute parallel do
    do j = 1, m
      do i = 1, n
        new(i, j) = old(i, j) * weights(i - 1, j)
        shared(i, j) = 3
      end do
    end do
  end subroutine
end module

program read_only_and_overwritten_cost
  use fields
  implicit none
  integer, parameter :: n = 100, m = 50
  real(8) :: new(n, m), weights(n, m)
  real(8), allocatable :: old(:, :)
  real(8), pointer :: flat(:)
  integer, allocatable :: order(:)
  real(8), allocatable :: table(:)
  integer :: i
  allocate(old(n, m), shared(n, m), flat(n * m))
  old = 2; weights = 4; new = 0; shared = 0
  call stencil(new, old, weights, n, m)
  if (any(new /= 8) .or. any(shared /= 3) .or. any(old /= 2) .or. any(weights /= 4)) error stop 'FAIL: stencil'

  allocate(table(n * m), order(3))
  do i = 1, n * m
    table(i) = i
  end do
  order(1) = 3; order(2) = 1; order(3) = 2
  !$omp target teams distribute parallel do simd
  do i = 1, size(flat)
    flat(i) = table(order(mod(i, 3) + 1))
  end do
  if (any(flat(1:3) /= [1, 2, 3])) error stop 'FAIL: gather'
  deallocate(old, shared, flat, table, order)
  print *, 'PASS'
end program
