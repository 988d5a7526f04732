! Sound code that looks much like the mistakes.
! RUN: mkdir -p %t && cd %t
! RUN: offload-flang %cpu --offload-check=error -c %s
! RUN: offload-flang -fopenmp -O2 --offload-check=error -c %s
module sound_maps
  implicit none
  integer :: scheme(2), linked(2)
  !$omp declare target(scheme)
  !$omp declare target link(linked)
  type :: buffer
    real, allocatable :: values(:)
  contains
    final :: unmap
  end type
contains
  subroutine unmap(self)
    type(buffer) :: self
    !$omp target exit data map(delete: self%values)
  end subroutine

  subroutine finalized()
    type(buffer) :: local
    allocate(local%values(10))
    !$omp target enter data map(alloc: local%values)
  end subroutine

  subroutine scratch_scalars(a, seed)
    real :: a(10), seed, scratch
    integer :: i
    !$omp target firstprivate(seed)
    do i = 1, 10
      seed = 3 * seed
      scratch = seed + 1
      a(i) = scratch
    end do
    !$omp end target
    scratch = seed
    print *, scratch
  end subroutine

  subroutine updated_globals()
    !$omp target enter data map(to: scheme, linked)
    !$omp target update to(scheme)
  end subroutine

  subroutine fetch(a)
    real :: a(10)
    !$omp target update from(a)
  end subroutine

  subroutine occasional_output(a, b, on_device)
    real :: a(10), b(10)
    logical :: on_device
    integer :: step
    external :: halo
    !$omp target data map(to: a, b)
    do step = 1, 100
      !$omp target
      a(1) = 1; b(1) = 1
      !$omp end target
      if (mod(step, 10) == 0) then
        !$omp target update from(a)
      end if
      if (mod(step, 10) == 0) print *, a
      call fetch(b)
      print *, b
      if (on_device) then
        !$omp target
        b(2) = 1
        !$omp end target
      end if
      if (on_device) call halo(b)
      print *, b(2)
    end do
    !$omp end target data
  end subroutine

  subroutine reassigned(a, b, spare)
    real, allocatable :: a(:), b(:), spare(:)
    !$omp target enter data map(to: a, b)
    a = b
    !$omp target update to(a)
    !$omp target exit data map(delete: b)
    call move_alloc(spare, b)
  end subroutine

  subroutine work_array(a)
    real :: a(10), work(10)
    integer :: step
    work = 0
    do step = 1, 10
      !$omp target map(to: work)
      work(1) = a(1)
      a(2) = work(1) + work(2)
      !$omp end target
    end do
    work = 1
    print *, work
  end subroutine
end module
