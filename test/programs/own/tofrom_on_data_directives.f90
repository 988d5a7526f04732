! `tofrom` on `enter data` and `exit data`, of allocatables and components, with modifiers.
! early: omp-repair-data-map-types
program tofrom_on_data_directives
  implicit none
  type :: grid
    real, allocatable :: u(:)
  end type
  type(grid) :: g
  real, allocatable :: w(:)
  allocate(g%u(4), w(4), source=2.)
  !$omp target enter data map(tofrom: g%u) map(always, tofrom: w(2:3)) nowait
  !$omp taskwait
  !$omp target map(alloc: g%u, w(2:3))
  g%u(1) = w(2) + 1
  w(3) = 9
  !$omp end target
  !$omp target exit data map(tofrom: g%u, w(2:3))
  if (sum(g%u) /= 9 .or. sum(w) /= 15) error stop 'FAIL'
  deallocate(g%u, w)
  print *, 'PASS'
end program
