! A data region maps no local, allocatable or dummy that neither it nor its callees name.
! levels: -O2
! max-bytes-to: 2000
! max-bytes-from: 2000
module steps
  implicit none
contains
  subroutine advance(a)
    real(8) :: a(:)
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, size(a)
      a(i) = a(i) + 1
    end do
  end subroutine
  subroutine with_dummies(used, spare)
    real(8) :: used(:), spare(:)
    integer :: i
    !$omp target data map(tofrom: used, spare)
    !$omp target teams distribute parallel do
    do i = 1, size(used)
      used(i) = used(i) + 1
    end do
    !$omp end target data
  end subroutine
end module

program data_region_unreached_cost
  use steps
  implicit none
  real(8) :: used(10), fixed(10000), alone(10000)
  real(8), allocatable :: spare(:), other(:)
  integer :: step
  allocate(spare(10000), other(10000))
  used = 0; fixed = 1; spare = 2; other = 3; alone = 4
  !$omp target data map(tofrom: used, fixed) map(to: spare)
  do step = 1, 3
    call advance(used)
    if (step > 5) print *, step
  end do
  !$omp end target data
  !$omp target data map(tofrom: alone)
  step = 0
  !$omp end target data
  call with_dummies(used, other)
  if (any(used /= 4) .or. any(fixed /= 1) .or. any(spare /= 2) .or. any(other /= 3) .or. any(alone /= 4)) error stop 'FAIL'
  deallocate(spare, other)
  print *, 'PASS'
end program
