! A record and some of its components on one directive: each listed one keeps its own map type.
! modes: device
include 'support.inc'
module parts
  implicit none
  type :: box
    integer :: factor, total
    integer, allocatable :: input(:), output(:)
    integer, pointer :: extra(:)
  end type
contains
  subroutine compute(b, absent)
    type(box) :: b
    type(box), optional :: absent
    integer :: i
    !$omp target teams distribute parallel do map(to: b, b%extra) map(from: b%output) map(tofrom: absent)
    do i = 1, 3
      b%output(i) = b%factor * b%input(i) + b%extra(i)
      b%input(i) = -1
      b%extra(i) = -1
    end do
  end subroutine
end module
program record_beside_its_components
  use parts
  use support
  implicit none
  type(box) :: b
  type(box), allocatable :: h
  integer, target :: extra(3) = 100
  b = box(2, 0, [1, 2, 3], [0, 0, 0], extra)
  h = b
  call compute(b)
  call expect(all(b%output == [102, 104, 106]) .and. all(b%input == [1, 2, 3]) .and. all(extra == 100), 'on a target')

  !$omp target enter data map(to: h, h%extra)
  h%input = 0
  extra = 0
  !$omp target map(to: h) map(always, from: h%output)
  h%output(1) = h%input(3) + h%extra(1)
  !$omp end target
  !$omp target exit data map(delete: h, h%extra)
  call expect(h%output(1) == 103, 'an allocatable record')

  !$omp target enter data map(to: b, b%extra)
  b%input = 0
  !$omp target
  b%total = b%input(2)
  b%input(1) = 50
  !$omp end target
  !$omp target exit data map(from: b, b%extra)
  call expect(b%total == 2 .and. all(b%input == [50, 2, 3]), 'on data directives')
  deallocate(h, b%input, b%output)
  print *, 'PASS'
end program
