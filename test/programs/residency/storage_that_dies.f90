! What is kept of a dead variable is never written over whatever has its bytes next, and is not copied back.
! Only the array of the first block is: flang does not mark the end of its life.
! levels: -O2
! max-bytes-from: 2400
!--- bump.f90
subroutine bump(x, n)
  implicit none
  integer :: n, i
  real(8) :: x(n)
  !$omp target teams distribute parallel do
  do i = 1, n
    x(i) = x(i) + 1
  end do
end subroutine
!--- scratch.f90
subroutine in_frame()
  real(8) :: w(300)
  w = 1
  call bump(w, 300)
end subroutine
subroutine in_blocks(total)
  real(8) :: total
  block
    real(8) :: w(300)
    w = 1
    call bump(w, 300)
  end block
  block
    real(8) :: v(300)
    v = [(i, i = 1, 300)]
    call look()
    total = total + v(nint(total / 1000) + 150)
  end block
end subroutine
subroutine in_loop(n, total)
  real(8) :: total
  do k = 1, 3
    block
      real(8) :: w(n + k)
      w = 1
      call bump(w, n + k)
    end block
    call reuse_stack(total)
  end do
end subroutine
subroutine on_heap(total)
  real(8) :: total
  real(8), allocatable :: w(:)
  allocate(w(300), source=1d0)
  call bump(w, 300)
  deallocate(w)
  allocate(w(300), source=2d0)
  call look()
  total = total + w(300)
end subroutine
subroutine reuse_stack(total)
  real(8) :: total, v(600)
  v = [(i, i = 1, 600)]
  call look()
  total = total + sum(v(1:600:nint(total / 1d9) + 1)) / 180300
end subroutine
!--- look.f90 stock
subroutine look()
end subroutine
!--- main.f90
program storage_that_dies
  implicit none
  real(8) :: total
  total = 0
  call in_blocks(total)
  call in_frame()
  call reuse_stack(total)
  call in_loop(300, total)
  call on_heap(total)
  if (total /= 156) error stop 'FAIL'
  print *, 'PASS'
end program
