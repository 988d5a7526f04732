! The report is right for declare target variables, and for the listed components of structures.
! RUN: mkdir -p %t.modules && cd %t.modules
! RUN: offload-flang %cpu --offload-report=json %s -o %t > %t.json
! RUN: env LIBOMPTARGET_INFO=32 %t 2> %t.log
! RUN: python3 %S/Inputs/compare.py %t.json %t.log
module held
  integer :: always_there(100), linked(30)
  !$omp declare target(always_there)
  !$omp declare target link(linked)
end module
program structures_and_globals
  use held
  type record
    integer :: count, ballast(10), tail(4), more(100)
    integer, pointer :: link
  end type
  type(record) :: s
  type(record), allocatable :: t
  allocate(s%link, t); allocate(t%link)
  !$omp target map(to: always_there) map(linked)
  linked(1) = always_there(1)
  !$omp end target
  write (0, *) 'NEXT'
  !$omp target map(always, from: always_there)
  always_there(1) = 1
  !$omp end target
  write (0, *) 'NEXT'
  !$omp target
  always_there(1) = 1
  !$omp end target
  write (0, *) 'NEXT'
  !$omp target map(to: s%count) map(from: s%tail)
  s%tail(1) = s%count
  !$omp end target
  write (0, *) 'NEXT'
  !$omp target map(to: t%count) map(from: t%tail)
  t%tail(1) = t%count
  !$omp end target
  write (0, *) 'NEXT'
  !$omp target map(to: s%link) map(from: s%tail)
  s%tail(1) = s%link
  !$omp end target
  write (0, *) 'NEXT'
  !$omp target map(tofrom: t%link, t%tail(2:3))
  t%tail(2) = t%link
  !$omp end target
  write (0, *) 'NEXT'
  !$omp target enter data map(to: s%tail, s%link)
  write (0, *) 'NEXT'
  !$omp target exit data map(from: s%tail, s%link)
end program
