! Two threads wait for each other through a dummy under a nested lock.
! levels: -O2
! modes: host
module m
  use omp_lib
contains
  subroutine meet(x, l)
    integer :: x, seen
    integer(omp_nest_lock_kind) :: l
    call omp_set_nest_lock(l)
    x = x + 1
    call omp_unset_nest_lock(l)
    do i = 1, 100000000
      call omp_set_nest_lock(l)
      seen = x
      call omp_unset_nest_lock(l)
      if (seen == 2) return
    end do
    error stop 'FAIL'
  end subroutine
end module
program p
  use m
  integer :: k
  integer(omp_nest_lock_kind) :: l
  k = 0
  call omp_init_nest_lock(l)
  !$omp parallel num_threads(2)
  call meet(k, l)
  !$omp end parallel
  call omp_destroy_nest_lock(l)
  print *, 'PASS'
end program
