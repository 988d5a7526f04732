! Sound code that looks much like the bugs.
! RUN: mkdir -p %t && cd %t
! RUN: offload-flang %cpu --offload-check=error -c %s -save-temps
! RUN: cat *-offload-after.mlir | offload-opt --allow-unregistered-dialect --omp-check-lifetimes=error -o /dev/null
module sound
  integer, allocatable, target :: pool(:)
contains
  subroutine wait_here()
    !$omp taskwait
  end subroutine

  subroutine drop(a)
    integer :: a(10)
    !$omp target exit data map(delete: a)
  end subroutine

  subroutine default_unless_present(given)
    real, optional :: given(:)
    real :: default(10)
    if (present(given)) then
      given = 0
    else
      !$omp target enter data map(alloc: default)
    end if
    call in_another_file(default)
    if (.not. present(given)) then
      !$omp target exit data map(release: default)
    end if
  end subroutine

  subroutine correlated(async, n)
    logical :: async, pending
    integer :: n, work(10)
    if (async) then
      !$omp target nowait
      work(1) = 1
      !$omp end target
    end if
    if (async) then
      !$omp taskwait
    end if
    pending = .false.
    if (n > 3) then
      !$omp target update nowait to(work)
      pending = .true.
    end if
    if (pending) then
      !$omp taskwait
    end if
    if (async) then
      !$omp target enter data map(to: work)
    end if
    if (.not. async) return
    !$omp target exit data map(from: work)
  end subroutine

  subroutine waits_of_every_kind(n)
    integer :: n, work(10)
    !$omp target update nowait to(work)
    call wait_here()
    !$omp target update nowait to(work)
    call elsewhere()
    !$omp taskgroup
    !$omp task default(shared)
    !$omp target update nowait to(work)
    !$omp end task
    !$omp end taskgroup
    !$omp parallel
    !$omp target update nowait to(work)
    !$omp end parallel
    !$omp single
    !$omp target update nowait to(work)
    !$omp end single
    !$omp target update nowait to(work)
    if (n < 0) error stop
    !$omp barrier
    !$omp target update nowait to(work) depend(out: work)
    !$omp target update from(work) depend(in: work)
  end subroutine

  subroutine outlives(dummy)
    integer :: dummy(:), copied(10), scalar
    integer, save :: saved(10)
    !$omp target nowait firstprivate(copied)
    dummy(1) = copied(1) + saved(1) + scalar + pool(1)
    !$omp end target
    !$omp target enter data map(to: dummy, saved, pool)
  end subroutine

  subroutine pointer_moves_on(view, other)
    integer, pointer :: view(:), other(:)
    !$omp target update nowait to(view)
    view => other
    deallocate(view)
    !$omp taskwait
  end subroutine

  subroutine unmapped_in_other_ways(n)
    integer :: n, i, columns(10, n), passed(10)
    integer, target :: aliased(10)
    integer, pointer :: view(:)
    do i = 1, n
      !$omp target enter data map(to: columns(:, i))
    end do
    do i = 1, n
      !$omp target exit data map(from: columns(:, i))
    end do
    !$omp target enter data map(to: passed, aliased)
    call drop(passed)
    view => aliased
    !$omp target exit data map(delete: view)
    view => pool
    !$omp target enter data map(to: view)
  end subroutine
end module

program main
  integer :: work(10)
  !$omp target enter data map(to: work)
end program

subroutine entered_twice
  integer :: released(10), deleted(10)
  !$omp target enter data map(to: released, deleted)
  !$omp target enter data map(to: released, deleted)
  !$omp target exit data map(release: released) map(delete: deleted)
  !$omp target exit data map(from: released)
end subroutine
