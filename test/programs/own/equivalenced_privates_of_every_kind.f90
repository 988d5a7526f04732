! The private copy of an equivalenced variable has its size, on the host and in a kernel, also for a structure.
! levels: -O0 -O2
program equivalenced_privates_of_every_kind
  implicit none
  type :: block
    sequence
    integer :: cells(50)
  end type
  type(block) :: record
  integer :: cells(50), total, i
  complex(8) :: z
  real(8) :: parts(2)
  character(40) :: text
  character :: letters(40)
  equivalence (record, cells), (z, parts), (text, letters)
  cells = 1; z = (1, 2); text = repeat('a', 40)
  !$omp parallel num_threads(2) private(record) firstprivate(z, text) shared(total)
  record%cells = 2
  text(40:40) = 'b'
  !$omp single
  total = sum(record%cells) + int(aimag(z)) + index(text, 'b')
  !$omp end single
  !$omp end parallel
  if (total /= 142 .or. any(cells /= 1) .or. letters(40) /= 'a') error stop 1
  !$omp task firstprivate(cells) shared(total)
  cells(50) = 51
  total = sum(cells)
  !$omp end task
  !$omp taskwait
  if (total /= 100) error stop 2
  !$omp target private(record) map(from: total)
  total = 0
  do i = 1, 50
    record%cells(i) = i
  end do
  do i = 1, 50
    total = total + record%cells(i)
  end do
  !$omp end target
  if (total /= 1275 .or. any(cells /= 1)) error stop 3
  print *, 'PASS'
end program
