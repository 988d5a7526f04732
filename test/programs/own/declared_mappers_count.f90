! A structure with a mapper of the user's counts references, and moves only what the mapper lists, the way that it says.
! modes: device
module windows
  implicit none
  type :: window
    integer :: hidden = 1, scale = 2, total = 0
    integer, allocatable :: samples(:)
  end type
  type :: screen
    integer :: fixed = 1, free = 1
    type(window), allocatable :: windows(:)
  end type
  !$omp declare mapper(window :: w) map(to: w%scale) map(w%total, w%samples(1:2))
  !$omp declare mapper(totals: window :: w) map(w%total)
  !$omp declare mapper(screen :: s) map(s) map(to: s%fixed) map(mapper(totals), tofrom: s%windows)
end module

program declared_mappers_count
  use windows
  implicit none
  type(window) :: w
  type(window), allocatable :: many(:, :)
  type(screen) :: s
  w%samples = [1, 1, 1]
  !$omp target data map(tofrom: w)
  w%total = 50
  !$omp target map(tofrom: w)
  w%total = w%total + w%scale
  w%scale = 9
  w%samples(2) = 4
  !$omp end target
  if (w%total /= 50) error stop 'FAIL: copied while resident'
  w%hidden = 5
  !$omp end target data
  if (w%total /= 2 .or. w%scale /= 2 .or. w%hidden /= 5 .or. sum(w%samples) /= 6) error stop 'FAIL: one structure'

  allocate(many(2, 2), source=w)
  !$omp target enter data map(to: many)
  many%total = 7
  !$omp target update to(many(1, :))
  !$omp target
  many(2, 2)%total = many(2, 2)%total + many(1, 2)%total + many(2, 1)%samples(2)
  !$omp end target
  many%hidden = 6
  !$omp target exit data map(from: many)
  if (any(reshape(many%total, [4]) /= [7, 2, 7, 13]) .or. any(many%hidden /= 6)) error stop 'FAIL: an array'

  allocate(s%windows(2))
  !$omp target map(tofrom: s) nowait
  s%fixed = 2
  s%free = 2
  s%windows(2)%total = 3
  s%windows(2)%scale = 3
  !$omp end target
  !$omp taskwait
  if (s%fixed /= 1 .or. s%free /= 2) error stop 'FAIL: the structure beside its component'
  if (s%windows(2)%total /= 3 .or. s%windows(2)%scale /= 2) error stop 'FAIL: a named mapper'
  deallocate(w%samples, many, s%windows)
  print *, 'PASS'
end program
