! A common block that is mapped by its name may hold a pointer, which the host then changes.
! levels: -O2
! modes: device
subroutine bump()
  real(8) :: a(100)
  real(8), pointer :: p(:)
  common /c/ a, p
  integer :: i
  !$omp target teams distribute parallel do map(tofrom: /c/)
  do i=1,100
    a(i)=a(i)+1
  end do
end subroutine
program t
  real(8) :: a(100)
  real(8), pointer :: p(:)
  real(8), target :: x(3), y(5)
  common /c/ a, p
  a=0; x=1; y=2; p=>x
  call bump()
  call point()
  call sleep(0)
  if (size(p)==5) print *, 'PASS'
end
subroutine point()
  real(8) :: a(100)
  real(8), pointer :: p(:)
  real(8), target, save :: y(5)=2
  common /c/ a, p
  p=>y
end
