! Small data that a kernel only reads may be written under another name, lend its copies to one, or be absent.
! levels: -O2
module small_aliased
  implicit none
  type pair
    integer :: n, values(2)
  end type
  type holder
    integer, pointer :: p(:)
  end type
contains
  subroutine write_then_read(from, to, seen)
    integer, target :: from(:), to(:)
    integer :: seen
    !$omp target map(from: seen)
    to(1) = 42
    seen = from(size(from))
    !$omp end target
  end subroutine
  subroutine through_record(from, h, seen)
    integer, target :: from(:)
    type(holder) :: h
    integer :: seen
    !$omp target map(from: seen) map(h%p)
    h%p(1) = 43
    seen = from(1)
    !$omp end target
  end subroutine
  subroutine unsent(sent, other, seen)
    integer :: sent(3), other(3), seen
    !$omp target map(to: sent) map(alloc: other) map(from: seen)
    seen = sent(1) + other(2)
    !$omp end target
  end subroutine
  subroutine component(whole, part, seen)
    type(pair), target :: whole
    integer, target :: part(:)
    integer :: seen
    !$omp target map(to: whole) map(from: seen)
    part(2) = 44
    seen = whole%values(2)
    !$omp end target
  end subroutine
  integer function maybe(k, unallocated, offloads)
    integer, optional :: k(2)
    integer, allocatable :: unallocated(:)
    logical :: offloads
    !$omp target map(from: maybe) if(offloads)
    maybe = -1
    if (present(k)) maybe = k(2)
    if (allocated(unallocated)) maybe = maybe + 100 + size(unallocated)
    !$omp end target
  end function
end module
program small_data_aliased
  use small_aliased
  implicit none
  integer, target :: k(3), apart(3)
  integer, allocatable :: list(:)
  type(pair), target :: p
  type(holder) :: h
  integer :: seen, results(8), thread
  k = [1, 2, 3]; apart = 0
  call write_then_read(k, k(3:), seen)
  if (seen /= 42 .or. k(3) /= 42) error stop 'overlap'
  k = [1, 2, 3]
  call write_then_read(k(:2), k(3:), seen)
  if (seen /= 2 .or. k(3) /= 42) error stop 'side by side'
  h%p => k
  call through_record(k, h, seen)
  if (seen /= 43 .or. k(1) /= 43) error stop 'through a record'
  k = [1, 20, 3]
  call unsent(k, k, seen)
  if (seen /= 21) error stop 'an entry that is not sent'
  p = pair(1, [2, 3])
  call component(p, p%values, seen)
  if (seen /= 44) error stop 'a component'
  if (maybe(unallocated=list, offloads=.true.) /= -1) error stop 'absent'
  allocate(list(0))
  if (maybe([5, 6], list, .true.) /= 106 .or. maybe([7, 8], list, .false.) /= 108) error stop 'present'
  !$omp parallel do num_threads(4)
  do thread = 1, 8
    results(thread) = maybe([0, thread], list, .true.)
  end do
  if (any(results /= [(100 + thread, thread = 1, 8)])) error stop 'threads'
  print *, 'PASS'
end program
