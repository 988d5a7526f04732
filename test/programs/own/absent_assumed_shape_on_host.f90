! An absent array of assumed shape may be private, firstprivate or reduced on the host, and is absent inside too.
! early: omp-repair-absent-arrays
! modes: host
! levels: -O0 -O2
module routines
  implicit none
  type :: cell
    integer :: values(2)
    real, allocatable :: unused(:)
  end type
contains
  integer function first_or_zero(a)
    integer, optional :: a(:)
    first_or_zero = 0
    if (present(a)) first_or_zero = a(1)
  end function
  integer function count_up(start, bins, scratch, names, cells) result(total)
    integer, optional :: start(:), bins(2:, :)
    real, optional, contiguous :: scratch(:, :, :)
    character(*), optional :: names(:)
    type(cell), optional :: cells(:)
    integer :: i
    total = 0
    !$omp parallel do firstprivate(start, names, cells) private(scratch) reduction(+: bins, total)
    do i = 1, 10
      total = total + first_or_zero(start)
      if (present(bins)) bins(3, 2) = bins(3, 2) + 1
      if (present(scratch)) scratch = i
      if (present(names)) total = total + len_trim(names(2))
      if (present(cells)) total = total + cells(1)%values(2)
    end do
    !$omp task firstprivate(start) shared(total)
    if (present(start)) total = total + start(2)
    !$omp end task
    !$omp taskwait
    !$omp parallel reduction(max: bins)
    if (present(bins)) bins(2, 1) = 4
    !$omp end parallel
  end function
end module
program absent_assumed_shape_on_host
  use routines
  implicit none
  integer :: bins(2, 4)
  real :: scratch(2, 2, 2)
  type(cell) :: cells(1)
  bins = 0
  cells(1)%values = [0, 100]
  if (count_up() /= 0) error stop 'FAIL: absent'
  if (count_up([1, 5], bins(:, ::2), scratch, ['a  ', 'bc '], cells) /= 1035) error stop 'FAIL: present'
  if (bins(2, 3) /= 10 .or. bins(1, 1) /= 4 .or. sum(bins) /= 14) error stop 'FAIL: reduced'
  print *, 'PASS'
end program
