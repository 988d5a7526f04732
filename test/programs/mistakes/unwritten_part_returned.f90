! The sanitizer warns when map(from:) overwrites the host's boundary with memory that no kernel has written.
! modes: device
! product-flags: --offload-sanitize
! says: unwritten_part_returned.f90:9: warning: a part of 'a' that nothing has written on the device is copied back
program unwritten_part_returned
  real(8) :: a(10)
  integer :: i
  a = 1
  !$omp target teams distribute parallel do map(from: a)
  do i = 2, 9
    a(i) = 2
  end do
  if (all(a(2:9) == 2)) print *, 'PASS'
end program
