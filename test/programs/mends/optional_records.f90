! An optional record may be absent from any directive, whatever its components are.
! levels: -O0 -O2
module forcing
  implicit none
  type :: plain
    integer :: gain, table(3)
  end type
  type :: owner
    integer :: gain
    integer, allocatable :: table(:)
  end type
contains
  integer function in_no_clause(p, o, many, grown, any_kind) result(got)
    type(plain), optional :: p
    type(owner), optional :: o, many(:)
    type(owner), optional, allocatable :: grown
    class(plain), optional :: any_kind
    integer :: i
    got = 0
    !$omp target teams distribute parallel do reduction(+: got)
    do i = 1, 3
      if (present(p)) got = got + p%gain * p%table(i)
      if (present(o)) got = got + o%gain * o%table(i)
      if (present(many)) got = got + many(2)%gain
      if (present(grown)) got = got + grown%gain * grown%table(i)
      if (present(any_kind)) got = got + any_kind%gain * any_kind%table(i)
    end do
  end function
  integer function whole(p, o) result(got)
    type(plain), optional :: p
    type(owner), optional :: o
    got = 0
    !$omp target enter data map(to: p, o)
    !$omp target update to(p, o)
    !$omp target map(tofrom: got) map(to: p, o) nowait
    if (present(p)) got = got + p%gain
    if (present(o)) got = got + o%table(3)
    !$omp end target
    !$omp taskwait
    !$omp target exit data map(release: p, o)
  end function
  integer function in_part(p, o, copy) result(got)
    type(plain), optional :: p, copy
    type(owner), optional :: o
    got = 0
    !$omp target data map(to: o%table)
    !$omp target map(tofrom: got) map(to: p%table, o%table) firstprivate(copy)
    if (present(p)) got = got + p%table(2)
    if (present(o)) got = got + o%table(2)
    if (present(copy)) got = got + copy%gain
    !$omp end target
    !$omp end target data
  end function
end module
program optional_records
  use forcing
  implicit none
  type(plain) :: p, q
  type(owner) :: o, many(2)
  type(owner), allocatable :: grown
  p = plain(1, 1); q = p
  o = owner(1, [1, 1, 1]); many = o; grown = o
  if (in_no_clause() /= 0) error stop 'FAIL: absent, in no clause'
  if (in_no_clause(p, o, many, grown, q) /= 15) error stop 'FAIL: present, in no clause'
  if (whole() /= 0) error stop 'FAIL: absent, whole'
  if (whole(p, o) /= 2) error stop 'FAIL: present, whole'
  if (in_part() /= 0) error stop 'FAIL: absent, in part'
  if (in_part(p, o, q) /= 3) error stop 'FAIL: present, in part'
  deallocate(o%table, many(1)%table, many(2)%table, grown)
  print *, 'PASS'
end program
