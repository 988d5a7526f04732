! Each team points its private pointer at mapped data, and then shares a loop with a reduction.
program pointer_set_beside_loop
  implicit none
  integer, target :: a(100)
  integer, pointer :: p(:)
  integer :: i, total
  a = [(i, i = 1, 100)]
  total = 0
  nullify(p)
  !$omp target teams map(to: a) private(p) reduction(+: total)
  p => a(51:)
  !$omp distribute parallel do reduction(+: total)
  do i = 1, 50
    total = total + p(i)
  end do
  !$omp end target teams
  if (total /= 3775) error stop 'FAIL'
  print *, 'PASS'
end program
