! For data of fixed size, the report's bytes are those that the runtime logs, with our passes and without.
! RUN: offload-flang %cpu --offload-report=json %s -o %t > %t.json
! RUN: env LIBOMPTARGET_INFO=32 %t 2> %t.log
! RUN: python3 %S/Inputs/compare.py %t.json %t.log
! RUN: offload-flang %cpu --offload-passes=omp-offload-privatization-prepare --offload-report=json %s -o %t > %t.json
! RUN: env LIBOMPTARGET_INFO=32 %t 2> %t.log
! RUN: python3 %S/Inputs/compare.py %t.json %t.log
program matches_runtime
  type record
    integer :: count, ballast(10), tail(4)
    integer, pointer :: link
  end type
  type(record) :: s, whole
  integer :: a(100), b(10, 20), c(50), idle(70), table(16), n
  integer, pointer :: p
  complex(8) :: z
  character(20) :: text
  allocate(p, s%link, whole%link)
  !$omp target map(to: a, idle) map(from: b(:, 2:3)) map(from: a) firstprivate(table)
  b(1, 2) = a(1) + n + table(1) + z
  c(1) = 2
  !$omp end target
  write (0, *) 'NEXT'
  !$omp target map(s%count, s%tail, s%link) map(whole, whole%link) map(to: text)
  s%count = s%tail(1) + whole%count + ichar(text(1:1))
  !$omp end target
  write (0, *) 'NEXT'
  !$omp target enter data map(to: c, p, a(1:50))
  write (0, *) 'NEXT'
  !$omp target map(always, from: c) map(p, a(51:60))
  c(1) = p + a(51)
  !$omp end target
  write (0, *) 'NEXT'
  !$omp target update from(c(1:10), p)
  write (0, *) 'NEXT'
  !$omp target exit data map(from: c, p) map(delete: a(1:50))
  write (0, *) 'NEXT'
  !$omp target nowait firstprivate(table)
  c(1) = table(1)
  !$omp end target
  !$omp taskwait
  write (0, *) 'NEXT'
  !$omp target data map(a)
  call sleep(0)
  !$omp end target data
end program
