! Variables of mixed sizes and alignments share one block.
include 'support.inc'
program wide_and_narrow_scalars
  use support
  implicit none
  integer :: seen(5)
  !$omp parallel num_threads(2)
  !$omp single
  call hold()
  call launch(seen)
  call scribble()
  !$omp taskwait
  !$omp end single
  !$omp end parallel
  call expect(all(seen == [3, 5, 7, 9, 1]), 'values')
  print *, 'PASS'
contains
  subroutine launch(seen)
    integer :: seen(5)
    integer(1) :: small
    integer(16) :: vast
    integer(2) :: short
    real(10) :: extended
    logical(1) :: flag
    small = 3; vast = 5_16 * 2_16**100; short = 7; extended = 9; flag = .true.
    !$omp target nowait map(from: seen) depend(in: gate)
    seen(1) = small
    seen(2) = int(shiftr(vast, 100))
    seen(3) = short
    seen(4) = int(extended)
    seen(5) = merge(1, 0, flag)
    !$omp end target
    small = 0; vast = 0; short = 0; extended = 0; flag = .false.
  end subroutine
end program
