! A reduction follows the deallocation of an array that the program has left on the device.
! levels: -O2
! env: LD_PRELOAD= GLIBC_TUNABLES=
! leaves-mapped: w
program p
  real(8), allocatable :: w(:), b(:)
  real(8) :: s
  allocate(b(1000), w(64)); b=1; w=1
  !$omp target enter data map(to:w)
  deallocate(w)
  do it=1,200
    s=0
    !$omp target teams distribute parallel do reduction(+:s)
    do i=1,1000
      s=s+b(i)
    end do
    if (s/=1000) stop 1
  end do
  print *, 'PASS'
end
