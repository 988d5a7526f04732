! With no device, a kernel reads nothing of an absent scalar that it might have assigned.
! modes: host
! product-flags: --offload-check
! warns: is lost
! flags: -fdo-concurrent-to-openmp=device
module marks
  implicit none
contains
  subroutine fill(a, mark)
    integer :: a(4), i
    integer, optional :: mark
    logical :: is_wanted
    is_wanted = present(mark)
    do concurrent (i = 1:4)
      a(i) = 7
      if (is_wanted .and. i == 1) mark = 1
    end do
  end subroutine

  subroutine step(a, mark)
    integer :: a(4)
    integer, optional :: mark
    logical :: is_wanted
    is_wanted = present(mark)
    if (is_wanted) then
      !$omp target map(tofrom: mark)
      mark = mark + 1
      !$omp end target
    end if
    !$omp target
    if (is_wanted) mark = 100
    a(1) = a(1) + 1
    !$omp end target
  end subroutine
end module

program absent_scalar_on_host
  use marks
  implicit none
  integer :: a(4), mark
  call fill(a)
  call step(a)
  if (any(a /= [8, 7, 7, 7])) error stop 'FAIL'
  call fill(a, mark)
  if (mark /= 1) error stop 'FAIL'
  print *, 'PASS'
end program
