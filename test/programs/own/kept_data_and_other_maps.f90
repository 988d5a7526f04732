! Each way in which another construct can need an array between two launches brings it back first.
! levels: -O2
program kept_data_and_other_maps
  implicit none
  integer, target :: x(500)
  integer :: step, total
  x = 0; total = 0
  do step = 1, 4
    call add(x(1:300))
    call add(x(201:500))
  end do
  if (x(1) /= 4 .or. x(250) /= 8 .or. x(500) /= 4) error stop 'FAIL: sections that overlap'

  x = 0
  do step = 1, 4
    call add(x)
    call add_part(x, x(11:20))
  end do
  if (x(1) /= 8 .or. x(15) /= 8) error stop 'FAIL: a part beside the whole'

  x = 0
  do step = 1, 4
    call add(x)
    call look_at_copy(x, total)
    call look_at_element(x(9), total)
  end do
  if (total /= 20) error stop 'FAIL: firstprivate data'

  x = 0; total = 0
  do step = 1, 4
    call add(x)
    call spoil(x, total)
  end do
  if (total /= 10) error stop 'FAIL: writes that are not copied back'

  x = 0; total = 0
  do step = 1, 4
    call add(x)
    !$omp parallel num_threads(2) reduction(+: total)
    !$omp single
    total = total + x(1)
    !$omp end single
    !$omp end parallel
  end do
  if (total /= 10) error stop 'FAIL: another thread'

  x = 0
  do step = 1, 4
    call add(x)
    !$omp target update to(x)
  end do
  if (any(x /= 4)) error stop 'FAIL: an update'
  print *, 'PASS'
contains
  subroutine add(a)
    integer :: a(:), i
    !$omp target teams distribute parallel do
    do i = 1, size(a)
      a(i) = a(i) + 1
    end do
  end subroutine
  subroutine add_part(whole, part)
    integer, target :: whole(:), part(:)
    !$omp target map(tofrom: whole, part)
    whole(1) = whole(1) + 1
    part(5) = part(5) + 1
    !$omp end target
  end subroutine
  subroutine look_at_copy(a, total)
    integer :: a(:), total
    !$omp target firstprivate(a) map(tofrom: total)
    total = total + a(500)
    !$omp end target
  end subroutine
  subroutine look_at_element(element, total)
    integer :: element, total
    !$omp target map(tofrom: total)
    total = total + element
    !$omp end target
  end subroutine
  ! In fallback its write would show.
  subroutine spoil(a, total)
    use omp_lib, only: omp_is_initial_device
    integer :: a(:), total
    !$omp target map(to: a) map(tofrom: total)
    total = total + a(1)
    if (.not. omp_is_initial_device()) a(1) = -100
    !$omp end target
  end subroutine
end program
