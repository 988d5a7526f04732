! A routine maps all of an absent allocatable record, and then lists one of its components.
module meshes
  implicit none
  type :: mesh
    integer, allocatable :: u(:)
    integer :: marks(-2:3)
  end type
contains
  subroutine mark(a, m)
    integer :: a(6), i
    type(mesh), allocatable, optional :: m
    !$omp target enter data map(to: m)
    !$omp target teams loop map(from: m%marks)
    do i = 1, 6
      a(i) = i
      if (present(m)) m%marks(i - 3) = 2*i
    end do
    !$omp target exit data map(from: m)
  end subroutine
end module

program absent_record_whole_then_part
  use meshes
  implicit none
  type(mesh), allocatable :: m
  integer :: a(6)
  call mark(a)
  if (a(6) /= 6) error stop 'FAIL: absent'
  m = mesh([1], 0)
  call mark(a, m)
  if (m%marks(3) /= 12) error stop 'FAIL: present'
  deallocate(m)
  print *, 'PASS'
end program
