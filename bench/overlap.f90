! A 400 MB copy beside host work. The argument is the length of the work, in steps.
! It prints the seconds that the two take together.
program overlap
  implicit none
  integer, parameter :: n = 100 * 1000 * 1000
  integer, allocatable :: field(:)
  integer(8) :: steps, step, start, finish, rate
  integer :: last
  real(8) :: level
  character(20) :: text
  call get_command_argument(1, text)
  read (text, *) steps
  allocate(field(n))
  field = 7
  ! This starts the device and its helper threads, so that the clock sees neither.
  !$omp target nowait map(from: last)
  last = 0
  !$omp end target
  !$omp taskwait

  level = 0
  call system_clock(start, rate)
  !$omp target enter data map(to: field)
  do step = 1, steps
    level = level / 2 + 1
  end do
  call system_clock(finish)

  !$omp target map(from: last)
  last = field(n)
  !$omp end target
  if (last /= 7 .or. level > 3) error stop 'FAIL: wrong values'
  print *, real(finish - start, 8) / rate
end program
