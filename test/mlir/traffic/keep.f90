! What the report says of keeping, when the pass runs, its limit, and a link by another driver.
! RUN: rm -rf %t && mkdir %t && cd %t
! RUN: offload-flang %cpu -O1 -c %s -o keep.o --offload-report | FileCheck %s --implicit-check-not=omp-keep-data
! RUN: offload-flang %cpu -c %s -o plain.o --offload-report | not grep omp-keep-data
! RUN: offload-flang %cpu -O2 -c %s -o plain.o --offload-report --offload-disable-pass=omp-keep-data | not grep omp-keep-data

! DEFINE: %{copies} = LIBOMPTARGET_INFO=32 ./program 2>&1 | grep "Copying data from" | count
! RUN: offload-flang %cpu keep.o -o program
! RUN: ./program | grep PASS
! RUN: env %{copies} 4
! RUN: env OFFLOAD_KEEP_BYTES=400 %{copies} 4
! RUN: env OFFLOAD_KEEP_BYTES=399 %{copies} 40
! RUN: env OFFLOAD_KEEP_BYTES=1MB ./program 2>&1 | FileCheck %s --check-prefix=LIMIT
! LIMIT: warning: OFFLOAD_KEEP_BYTES=1MB is not a number of bytes, and is ignored
! LIMIT: PASS

! RUN: cc -fPIC -w -c %root/runtime/cpu_device.c
! RUN: flang %cpu -Xoffload-linker cpu_device.o keep.o -o program
! RUN: ./program | grep PASS
! RUN: env %{copies} 4

! RUN: offload-flang %cpu -fuse-ld=lld keep.o -o program
! RUN: env %{copies} 4

! With -flto nothing stays, and the report says so.
! RUN: offload-flang %cpu -O2 -flto -c %s -o lto.o --offload-report | not grep omp-keep-data
program keep
  integer :: a(100), b(100), step
  a = 0; b = 0
  do step = 1, 10
    ! CHECK:      a {{ *}}implicit, tofrom
    ! CHECK-NEXT: omp-keep-data: stays on the device until the host touches it
    !$omp target
    a(1) = a(1) + 1
    !$omp end target
    ! CHECK:      b {{ *}}implicit, tofrom
    ! CHECK-NEXT: omp-keep-data: stays on the device until the host touches it
    !$omp target
    b(1) = b(1) + 2
    !$omp end target
  end do
  if (a(1) + b(1) == 30) print *, 'PASS'
end program

subroutine reasons(a, b)
  integer :: a(100), b(100), step
  do step = 1, 10
    ! CHECK: omp-keep-data: stays on the device until the host touches it
    ! CHECK: omp-keep-data declined: all that is kept comes back for code that may use it, at line [[@LINE+4]]
    !$omp target
    a(1) = a(1) + 1
    !$omp end target
    !$omp parallel
    b(1) = 0
    !$omp end parallel
  end do
  do step = 1, 10
    ! CHECK: omp-keep-data declined: it is sent each time, as the kernel may write to it
    !$omp target map(to: b)
    b(3) = 1
    !$omp end target
    ! CHECK: omp-keep-data declined: it has nowait or depend of its own
    !$omp target nowait
    a(1) = 1
    !$omp end target
  end do
  !$omp parallel
  do step = 1, 10
    ! CHECK: omp-keep-data declined: it is in a parallel region or a task
    !$omp target
    a(2) = 1
    !$omp end target
  end do
  !$omp end parallel
end subroutine
