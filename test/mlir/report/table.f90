! RUN: offload-flang %cpu --offload-report -c %s -o %t.o | FileCheck %s --match-full-lines --strict-whitespace
! RUN: offload-flang %cpu --offload-report=json -c %s -o %t.o | python3 -m json.tool | FileCheck %s --check-prefix=JSON
subroutine step(field, n)
  integer :: n, field(n), idle(100), twice(5)
  !$omp target nowait map(to: field, twice) map(from: twice) map(idle)
  twice(1) = field(n)
  !$omp end target
  !$omp taskwait
end subroutine
!      CHECK:{{.*}}table.f90:5: target nowait
! CHECK-NEXT:  variable  passed                          bytes to  bytes from
! CHECK-NEXT:  field     to                         4*size(field)           0
! CHECK-NEXT:  twice     tofrom                                20          20
! CHECK-NEXT:      omp-merge-duplicate-maps: merged its duplicate entries
! CHECK-NEXT:  idle      not mapped                             0           0
! CHECK-NEXT:      omp-skip-unused-maps: not mapped: the kernel never uses it
! CHECK-NEXT:  n         firstprivate, by value                 0           0
! CHECK-NEXT:  total                             4*size(field)+20          20

! JSON:      "line": 5,
! JSON-NEXT: "function": "step_",
! JSON-NEXT: "directive": "target",
! JSON-NEXT: "nowait": true,
! JSON-NEXT: "bytes_to": null,
! JSON-NEXT: "bytes_from": 20,
! JSON-NEXT: "formula_to": "4*size(field)+20",
! JSON-NEXT: "formula_from": null,
! JSON:      "name": "idle",
! JSON-NEXT: "passed": "not mapped",
! JSON:      "pass": "omp-skip-unused-maps",
! JSON-NEXT: "applied": true,
