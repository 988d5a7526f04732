! A reduction may take a section of an assumed-size array.
! levels: -O0
! modes: device
! fails: compile error: flang reduces all of 'sums', which has an assumed size
program reduced_section_of_assumed_size
  implicit none
  integer :: sums(4)
  sums = 0
  call add(sums)
  if (any(sums /= [0, 10, 0, 0])) error stop 'FAIL'
  print *, 'PASS'
contains
  subroutine add(sums)
    integer :: sums(*), i
    !$omp target teams distribute parallel do reduction(+: sums(1:2))
    do i = 1, 10
      sums(2) = sums(2) + 1
    end do
  end subroutine
end program
