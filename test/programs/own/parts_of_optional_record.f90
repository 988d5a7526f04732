! Parts of an optional structure at any depth, present or absent, whether it is allocatable, polymorphic or neither.
module meshes
  implicit none
  type :: block
    integer :: n
    integer, allocatable :: u(:, :)
  end type
  type :: mesh
    integer :: cells
    type(block) :: fixed(2)
    type(block), allocatable :: blocks(:)
  end type
contains
  subroutine owned(i, j, m)
    integer, value :: i, j
    type(mesh), allocatable, optional :: m
    logical :: given
    given = present(m)
    !$omp target map(tofrom: m%blocks(i)%u(:, 2:3), m%fixed(j)%u, m%cells)
    if (given) then
      m%blocks(i)%u(2, 3) = m%blocks(i)%u(2, 3) + m%fixed(j)%u(1, 1)
      m%cells = m%cells + 1
    end if
    !$omp end target
  end subroutine

  subroutine element(m)
    type(mesh), allocatable, optional :: m
    !$omp target enter data map(to: m%fixed(2)%n)
    if (present(m)) then
      !$omp target map(m%fixed(2)%n)
      m%fixed(2)%n = 8
      !$omp end target
    end if
    !$omp target exit data map(from: m%fixed(2)%n)
  end subroutine

  subroutine polymorphic(i, m)
    integer, value :: i
    class(mesh), optional :: m
    !$omp target enter data map(to: m%blocks(i)%u, m%blocks(i)%n)
    !$omp target map(tofrom: m%blocks(i)%u, m%blocks(i)%n)
    if (present(m)) m%blocks(i)%u(1, 1) = m%blocks(i)%n
    !$omp end target
    !$omp target exit data map(from: m%blocks(i)%u) map(release: m%blocks(i)%n)
  end subroutine

  subroutine plain(i, m)
    integer, value :: i
    type(mesh), optional :: m
    !$omp target enter data map(to: m%blocks(i)%u(:, 2:2))
    !$omp target exit data map(delete: m%blocks(i)%u(:, 2:2))
  end subroutine
end module

program parts_of_optional_record
  use meshes
  implicit none
  type(mesh), allocatable :: m
  type(block) :: one
  one%n = 5
  allocate(one%u(2, 3), source=1)
  allocate(m)
  allocate(m%blocks(3), source=one)
  m%cells = 1
  m%fixed(1) = one
  m%fixed(2) = one
  call owned(2, 2, m)
  call owned(1000, 1)
  if (sum(m%blocks(2)%u) /= 7 .or. m%cells /= 2) error stop 'FAIL: allocatable'
  call element(m)
  call element()
  if (any(m%fixed%n /= [5, 8])) error stop 'FAIL: an element'
  call polymorphic(3, m)
  call polymorphic(1000)
  if (sum(m%blocks(3)%u) /= 10) error stop 'FAIL: polymorphic'
  call plain(1, m)
  call plain(1000)
  deallocate(m%fixed(1)%u, m%fixed(2)%u, one%u)
  deallocate(m)
  print *, 'PASS'
end program
