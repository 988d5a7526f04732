! A section of a declare target array starts at the element that it names, in the array's own file too.
! modes: device
module declared_sections_data
  implicit none
  type :: record
    integer :: first, cells(6)
  end type
  integer :: line(8), grid(3, 0:3), linked(8)
  character(4) :: names(4)
  type(record) :: one
  !$omp declare target(line, grid, names, one)
  !$omp declare target link(linked)
contains
  integer function linked_at(i)
    !$omp declare target
    integer, value :: i
    linked_at = linked(i)
  end function
end module

program declared_sections
  use declared_sections_data
  implicit none
  integer :: i, k, failures
  failures = 0
  k = 3
  line = 0
  grid = 0
  names = 'none'
  one = record(0, 0)
  !$omp target update to(line, grid, names, one)

  line = 1
  !$omp target update to(line(k:5))
  call expect('update to', [0, 0, 1, 1, 1, 0, 0, 0])
  line = 2
  !$omp target update to(line(8))
  call expect('update of an element', [0, 0, 1, 1, 1, 0, 0, 2])
  line = 3
  !$omp target enter data map(always, to: line(5:6))
  call expect('enter data', [0, 0, 1, 1, 3, 3, 0, 2])
  line = 4
  !$omp target data map(always, to: line(2:2))
  !$omp end target data
  call expect('target data', [0, 4, 1, 1, 3, 3, 0, 2])
  line = 5
  !$omp target map(always, tofrom: line(6:7))
  line(7) = line(6) + 1
  !$omp end target
  call check('target', all(line == [5, 5, 5, 5, 5, 5, 6, 5]))
  call expect('target', [0, 4, 1, 1, 3, 5, 6, 2])
  line = 9
  !$omp target update from(line(k:4)) nowait
  !$omp taskwait
  !$omp target exit data map(always, from: line(8:8))
  call check('update from', all(line == [9, 9, 1, 1, 9, 9, 9, 2]))

  line = 6
  !$omp target map(always, tofrom: line(2:2)) nowait
  line(2) = line(2) + line(8)
  !$omp end target
  !$omp taskwait
  !$omp target map(always, tofrom: line(k:4)) if(k < 0)
  line(4) = line(2) + line(3)
  !$omp end target
  call check('deferred, and on the host', all(line == [6, 8, 6, 14, 6, 6, 6, 6]))

  line = 1
  linked = 1
  !$omp target data map(always, tofrom: line(k:6), linked(2:5)) use_device_addr(line(k:6), linked)
  call store(line(3))
  call store(linked(2))
  !$omp end target data
  call check('use_device_addr', all(line(2:4) == [1, 77, 1]) .and. all(linked(1:3) == [1, 77, 1]))

  grid = 7
  !$omp target update to(grid(:, 2))
  !$omp target update to(grid(2, 0:1))
  grid = -1
  !$omp target update from(grid)
  call check('a column and a row', all(reshape(grid, [12]) == [0, 7, 0, 0, 7, 0, 7, 7, 7, 0, 0, 0]))

  names = 'some'
  !$omp target update to(names(k))
  !$omp target update from(names)
  call check('strings', all(names == ['none', 'none', 'some', 'none']))

  one = record(1, 1)
  !$omp target update to(one%cells(k:4))
  !$omp target update from(one)
  call check('a component', one%first == 0 .and. all(one%cells == [0, 0, 1, 1, 0, 0]))

  linked = [(i, i = 1, 8)]
  !$omp target map(tofrom: linked(k:5))
  linked(4) = linked_at(3) + linked(5)
  !$omp end target
  call check('link', all(linked == [1, 2, 3, 8, 5, 6, 7, 8]))
  !$omp target enter data map(to: linked(6:8))
  linked = 0
  !$omp target update to(linked(7))
  !$omp target map(alloc: linked(6:8))
  linked(7) = linked(7) + linked_at(8)
  !$omp end target
  !$omp target exit data map(from: linked(6:8))
  call check('resident link', all(linked == [0, 0, 0, 0, 0, 6, 8, 8]))
  if (failures > 0) error stop 'FAIL'
  print *, 'PASS'
contains
  subroutine expect(what, values)
    character(*) :: what
    integer :: values(8), seen(8), i
    !$omp target map(from: seen)
    do i = 1, 8
      seen(i) = line(i)
    end do
    !$omp end target
    call check(what, all(seen == values))
  end subroutine

  subroutine store(cells)
    integer :: cells(4)
    !$omp target has_device_addr(cells)
    cells(1) = 77
    !$omp end target
  end subroutine

  subroutine check(what, is_right)
    character(*) :: what
    logical :: is_right
    if (is_right) return
    print *, 'wrong: ', what
    failures = failures + 1
  end subroutine
end program
