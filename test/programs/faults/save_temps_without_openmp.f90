! `-save-temps` compiles a file without OpenMP.
! levels: -O0
! modes: host
! fails: compile error: unknown integrated tool '-cc1as'
! flags: -save-temps
!--- main.f90 no-openmp
program save_temps_without_openmp
  implicit none
  if (command_argument_count() /= 0) error stop 'FAIL'
  print *, 'PASS'
end program
