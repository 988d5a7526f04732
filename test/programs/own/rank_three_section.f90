! A reversed, strided section of rank three is firstprivate through an assumed-shape dummy.
include 'support.inc'
program rank_three_section
  use support
  implicit none
  integer :: cube(4, 5, 6), seen(3), i
  cube = reshape([(i, i = 1, 120)], shape(cube))
  !$omp parallel num_threads(2)
  !$omp single
  call hold()
  call launch(cube(4:1:-2, 2:5, 6:1:-3), seen)
  cube = 0
  call scribble()
  !$omp taskwait
  !$omp end single
  !$omp end parallel
  call expect(all(seen == [16, 108, 58]), 'size and corners')
  print *, 'PASS'
contains
  subroutine launch(part, seen)
    integer :: part(0:, :, :), seen(3)
    !$omp target nowait firstprivate(part) map(from: seen) depend(in: gate)
    seen(1) = size(part)
    seen(2) = part(0, 1, 1)
    seen(3) = part(1, 4, 2)
    !$omp end target
  end subroutine
end program
