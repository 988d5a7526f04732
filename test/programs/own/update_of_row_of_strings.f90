! An update of a row of strings, in a dummy of constant shape, moves that row.
! modes: device
program update_of_row_of_strings
  implicit none
  character(4) :: table(3, 3)
  call send_row(table)
  print *, 'PASS'
contains
  subroutine send_row(names)
    character(4) :: names(3, 3)
    character :: seen
    names = 'old'
    !$omp target data map(to: names)
    names = 'new'
    !$omp target update to(names(2, :))
    !$omp target map(from: seen)
    seen = names(2, 3)(1:1)
    !$omp end target
    !$omp end target data
    if (seen /= 'n') error stop 'FAIL'
  end subroutine
end program
