! A kernel passes its string dummies to a routine of another file. A variable comes back, and a literal is left alone.
!--- letters.f90
module letters
  implicit none
contains
  subroutine copy_first(from, to)
    !$omp declare target
    character(*) :: from, to
    to(1:1) = from(1:1)
  end subroutine
end module
!--- main.f90
module launcher
  use letters
  implicit none
contains
  subroutine stamp(mode, fixed, label)
    character(*) :: mode, label
    character(12) :: fixed
    !$omp target nowait
    call copy_first(mode, label)
    call copy_first(fixed, label(2:))
    !$omp end target
    !$omp taskwait
  end subroutine
end module
program literal_passed_on_by_kernel
  use launcher
  implicit none
  character(4) :: label = '----'
  call stamp('periodic', 'second order', label)
  if (label /= 'ps--') error stop 'FAIL'
  print *, 'PASS'
end program
