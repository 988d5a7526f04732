! An orphaned `do` shares a module's variable, unless `collapse` makes it private as an index.
module nest
  implicit none
  integer :: i, j, k
contains
  subroutine fill(cube)
    integer :: cube(40, 3, 20), base
    !$omp do collapse(3) private(base)
    outer: do k = 1, 20
      do 10 j = 1, 3
        base = 0
        if (j > 1) then
          base = 100
        end if
        do 10 i = 1, 40
10    cube(i, j, k) = base + i
    end do outer
  end subroutine
end module
program collapse_keeps_indices_private
  use nest
  implicit none
  integer :: cube(40, 3, 20), total
  i = -1
  !$omp parallel num_threads(4)
  call fill(cube)
  !$omp end parallel
  !$omp target map(to: cube) map(from: total)
  total = cube(40, 3, 20) + cube(1, 1, 1)
  !$omp end target
  if (i /= -1 .or. total /= 141 .or. sum(cube) /= 60 * 820 + 160000) error stop 'FAIL'
  print *, 'PASS'
end program
