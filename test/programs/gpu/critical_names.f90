! Critical regions of one name exclude each other across teams and files. They may nest, and some threads may skip one.
!--- tally.f90
module tally
  implicit none
contains
  subroutine add(total, amount)
    !$omp declare target
    integer :: total, amount
    !$omp critical (sums)
    total = total + amount
    !$omp end critical (sums)
  end subroutine
end module
!--- main.f90
program critical_names
  use tally
  implicit none
  integer, parameter :: n = 150
  integer :: total, next, serial, list(n), i
  total = 0; next = 0; serial = 0; list = 0
  !$omp target teams distribute parallel do num_teams(2) map(tofrom: total, next)
  do i = 1, n
    if (mod(i, 3) == 0) then
      call add(total, i)
    else
      !$omp critical (sums) hint(2)
      total = total + i
      !$omp end critical (sums)
    end if
    if (mod(i, 5) == 0) cycle
    !$omp critical
    next = next + 1
    list(next) = i
    if (mod(i, 2) == 0) call add(total, 1)
    !$omp end critical
  end do
  if (total /= n * (n + 1) / 2 + 60) error stop 'FAIL: an update is lost'
  if (next /= 120 .or. any([(count(list == i) /= min(mod(i, 5), 1), i = 1, n)])) error stop 'FAIL: the list'
  !$omp target teams distribute num_teams(3) map(tofrom: serial)
  do i = 1, 9
    call add(serial, i)
  end do
  if (serial /= 45) error stop 'FAIL: outside a parallel region'
  print *, 'PASS'
end program
