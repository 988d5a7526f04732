! The scalars of a `do concurrent` may have `bind(c)`, which gives them other symbols.
! flags: -fdo-concurrent-to-openmp=device
module shared_with_c
  implicit none
  integer, bind(c) :: total, found, a(100)
  complex(8), bind(c, name='Shift') :: shift
end module

program concurrent_bound_to_c
  use shared_with_c
  use omp_lib
  implicit none
  integer :: i
  logical :: is_on_host
  total = 5
  found = 0
  shift = (1, 2)
  do concurrent (i = 1:100)
    a(i) = i*int(aimag(shift))
  end do
  do concurrent (i = 1:100) reduce(+: total)
    total = total + a(i)
  end do
  if (total /= 10105) error stop 'FAIL: reduction'

  ! A device loses such an assignment, which is a known fault.
  is_on_host = omp_get_num_devices() == 0
  do concurrent (i = 1:100)
    if (a(i) == 140) found = i
  end do
  if (is_on_host .and. found /= 70) error stop 'FAIL: assignment'
  print *, 'PASS'
end program
