! A routine sees another thread's store to its dummy after a barrier that is in another file, also behind a pointer.
! levels: -O2
! modes: host
!--- waiting.f90
subroutine wait_for_all()
  !$omp barrier
end subroutine
!--- phases.f90
subroutine by_name(flag, is_writer, seen)
  implicit none
  integer :: flag, seen
  logical :: is_writer
  seen = flag
  call wait_for_all()
  if (is_writer) flag = flag + 1
  call wait_for_all()
  seen = flag - seen
  call wait_for_all()
end subroutine
subroutine by_pointer(flag, is_writer, seen, wait)
  implicit none
  integer :: flag, seen
  logical :: is_writer
  external :: wait
  seen = flag
  call wait()
  if (is_writer) flag = flag + 1
  call wait()
  seen = flag - seen
end subroutine
!--- main.f90
program barrier_in_another_file
  use omp_lib
  implicit none
  integer :: flag, seen(2, 0:2)
  external :: wait_for_all
  flag = 0
  !$omp parallel num_threads(3)
  call by_name(flag, omp_get_thread_num() == 1, seen(1, omp_get_thread_num()))
  call by_pointer(flag, omp_get_thread_num() == 2, seen(2, omp_get_thread_num()), wait_for_all)
  !$omp end parallel
  if (any(seen /= 1)) error stop 'FAIL: an old value'
  print *, 'PASS'
end program
