! An output routine that tests the step itself brings data back only when it prints.
! levels: -O2
! modes: device
! max-bytes-to: 20000
! max-bytes-from: 20000
module work
  implicit none
  real(8), allocatable :: a(:)
  integer :: calls = 0
contains
  subroutine bump()
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, 1000
      a(i) = a(i) + 1
    end do
  end subroutine
  subroutine report(step)
    integer, intent(in) :: step
    if (mod(step, 1000) /= 0) return
    print *, a(1)
  end subroutine
end module

program keep_past_rare_output_helper
  use work
  implicit none
  integer :: step
  logical :: done
  allocate(a(1000), source=0d0)
  do step = 1, 100
    call bump()
    call report(step)
  end do
  if (any(a /= 100)) error stop 1
  deallocate(a)
  print *, 'PASS'
end program
