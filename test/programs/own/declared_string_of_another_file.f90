! One kernel writes a `declare target` string and structure of another file, and the next reads them.
! product-flags: --offload-check
! warns: what the kernel writes to 'nx' is lost
! modes: device
!--- v.f90
module v
  type par
    real(8) :: g, dt
  end type
  character(4) :: nm = 'abcd'
  type(par) :: pp = par(1, 1)
  complex(8) :: zz = (1, 1)
  logical :: flag = .false.
  integer :: nx = 10
  !$omp declare target(nm, pp, zz, flag, nx)
end module
!--- main.f90
program p
  use v
  implicit none
  integer :: i
  logical :: ok(5)
  ok = .false.
  !$omp target
  nm = 'wxyz'; pp%g = 7; zz = (2, 3); flag = .true.; nx = 20
  !$omp end target
  !$omp target teams distribute parallel do
  do i = 1, nx
    if (i == 1) ok(1:4) = [nm == 'wxyz', pp%g == 7, aimag(zz) == 3, flag]
    if (i == 20) ok(5) = .true.
  end do
  print *, ok
  if (.not. all(ok)) error stop 'FAIL'
  print *, 'PASS'
end program
