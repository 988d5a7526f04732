! An optional array of explicit shape may be absent where it is private, firstprivate or reduced.
! levels: -O0 -O2
module kernels
  implicit none
  type :: bag
    integer :: count = 0
    integer, allocatable :: items(:)
  end type
contains
  integer function scratched(work)
    integer, optional :: work(4, 2)
    integer :: r
    !$omp target private(work) map(from: r)
    r = 1
    if (present(work)) then
      work(4, 2) = 5
      r = work(4, 2)
    end if
    !$omp end target
    scratched = r
  end function

  integer function weighted(n, weights)
    integer :: n, i, r
    integer, optional :: weights(0:n)
    r = 0
    !$omp target teams distribute parallel do firstprivate(weights) reduction(+: r)
    do i = 1, n
      r = r + 1
      if (present(weights)) r = r + weights(i)
    end do
    weighted = r
  end function

  integer function counted(n, bins)
    integer :: n, i, r
    integer, optional :: bins(3)
    r = 0
    !$omp target teams distribute parallel do reduction(+: bins, r)
    do i = 1, 12
      if (present(bins)) then
        bins(mod(i, n) + 1) = bins(mod(i, n) + 1) + 1
      else
        r = r + 1
      end if
    end do
    counted = r
  end function

  integer function on_host(bins, words, bags)
    integer, optional :: bins(3)
    character(*), optional :: words(2)
    type(bag), optional :: bags(2)
    integer :: i, r
    r = 0
    !$omp parallel do firstprivate(words, bags) reduction(+: bins, r)
    do i = 1, 3
      if (present(bins)) bins(i) = bins(i) + i
      if (present(words)) r = r + len(words)
      if (present(bags)) r = r + bags(2)%count
      r = r + marks(bins, bins, words)
    end do
    on_host = r
  end function

  integer function marks(bare, described, words)
    integer, optional :: bare(*), described(:)
    character(*), optional :: words(2)
    marks = 1000*count([present(bare), present(described), present(words)])
  end function
end module

program absent_arrays_of_every_kind
  use kernels
  implicit none
  integer :: work(8), bins(3)
  type(bag) :: bags(2)
  work = 2; bins = 0; bags(2)%count = 100
  if (scratched() /= 1) error stop 1
  if (scratched(work) /= 5) error stop 2
  if (weighted(7) /= 7) error stop 3
  if (weighted(7, work) /= 21) error stop 4
  if (counted(3) /= 12) error stop 5
  if (counted(3, bins) /= 0) error stop 6
  if (on_host() /= 0) error stop 7
  if (on_host(bins, ['ab', 'cd'], bags) /= 9306) error stop 8
  if (any(bins /= [5, 6, 7]) .or. any(work /= 2)) error stop 9
  print *, 'PASS'
end program
