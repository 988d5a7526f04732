! Arithmetic that flang leaves to a library, such as nint and the mod of reals, brings no data back.
! levels: -O2
! max-bytes-to: 17000
! max-bytes-from: 17000
! max-copies: 4
program kept_data_and_arithmetic
  implicit none
  integer, parameter :: n = 2000
  real(8) :: u(n), time, wave
  integer :: i, step, outputs
  u = 0
  time = 0
  wave = 0
  outputs = 0
  do step = 1, 40
    !$omp target teams distribute parallel do
    do i = 1, n
      u(i) = u(i) + nint(time)
    end do
    time = time + 1
    if (mod(time, 8d0) == 0) outputs = outputs + nint(time / 8)
    wave = wave + aint(abs(cmplx(3 * time, 4 * time, 8)) + 0.5d0)
  end do
  if (any(u /= 780) .or. outputs /= 15 .or. wave /= 4100) error stop 'FAIL'
  print *, 'PASS'
end program
