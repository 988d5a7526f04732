! A do concurrent loop brings back reductions into locals, dummies and module variables, step after step.
! flags: -fdo-concurrent-to-openmp=device
! levels: -O0 -O2
module budget
  implicit none
  real(8) :: total = 0
contains
  subroutine step(a, turn, biggest, phase, is_positive)
    real(8) :: a(:, :), biggest
    complex(8) :: turn, phase
    logical :: is_positive
    integer :: i, j
    do concurrent (i = 1:size(a, 1), j = 1:size(a, 2)) reduce(+: total, phase) reduce(max: biggest) &
        reduce(.and.: is_positive)
      total = total + a(i, j)
      phase = phase + turn
      biggest = max(biggest, a(i, j))
      is_positive = is_positive .and. a(i, j) > 0
    end do
  end subroutine
end module
program concurrent_reductions_of_every_kind
  use budget
  implicit none
  real(8), allocatable :: a(:, :)
  real(8) :: biggest
  complex(8) :: phase
  logical :: is_positive
  integer(1) :: bits
  integer :: i, time
  allocate(a(4, 5), source=1d0)
  biggest = 0; phase = 0; is_positive = .true.; bits = 0
  do time = 1, 3
    a(2, 2) = 3 - time
    call step(a, (1d0, 2d0), biggest, phase, is_positive)
    if (is_positive .neqv. time < 3) error stop 'FAIL: logical'
  end do
  if (total /= 60 .or. biggest /= 2 .or. phase /= (60, 120)) error stop 'FAIL: numbers'
  !$omp target data map(to: bits)
  bits = 64
  do concurrent (i = 0:3) reduce(ior: bits)
    bits = ior(bits, ishft(1_1, i))
  end do
  if (bits /= 79) error stop 'FAIL: a scalar that is on the device'
  !$omp end target data
  deallocate(a)
  print *, 'PASS'
end program
