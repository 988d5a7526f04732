! A kernel drops its writes to a local array that is kept. Later, a reduction's scalar has the same bytes of the stack.
! levels: -O2
! modes: device
!--- work.f90
real(8) function avg(a,i)
  !$omp declare target
  real(8) :: a(*)
  avg=(a(i)+a(i+1))/2
end function
subroutine setup(b)
  real(8) :: b(1000), w(1001)
  interface
  real(8) function avg(a,i)
  !$omp declare target
  real(8) :: a(*)
  end function
  end interface
  !$omp target teams distribute parallel do map(from:w)
  do i=1,1001
    w(i)=i
  end do
  !$omp target teams distribute parallel do map(to:w) map(from:b)
  do i=1,1000
    b(i)=avg(w,i)
  end do
end subroutine
real(8) function total(b)
  real(8) :: b(1000), s, tmp(100)
  s=0
  !$omp target teams distribute parallel do reduction(+:s)
  do i=1,1000
    s=s+b(i)
  end do
  total=s
end function
subroutine report(b,t)
  real(8) :: b(1000), t, total
  character(600) :: line
  t=total(b)
  write(line,*) t
  print *, trim(line)
end
!--- main.f90
program p
  real(8) :: b(1000), t
  call setup(b)
  call report(b,t)
  if (t==501000d0) print *, 'PASS'
end
