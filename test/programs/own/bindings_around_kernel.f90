! A binding of a type from another file calls others, which no device has, before its kernel and in its clauses.
! early: omp-repair-binding-tables
!--- base.f90
module base
  implicit none
  type, abstract :: sized
    integer :: n = 6
  contains
    procedure :: count
    procedure(act), deferred :: announce
  end type
  abstract interface
    subroutine act(self)
      import :: sized
      class(sized), intent(inout) :: self
    end subroutine
  end interface
contains
  integer function count(self)
    class(sized), intent(in) :: self
    count = self%n
  end function
end module
!--- main.f90
module fields
  use base
  implicit none
  type, extends(sized) :: field
    logical :: is_announced = .false.
  contains
    procedure :: announce, fill
  end type
contains
  subroutine announce(self)
    class(field), intent(inout) :: self
    self%is_announced = .true.
  end subroutine
  subroutine fill(self, a)
    class(field), intent(inout) :: self
    integer :: a(:), i, n
    call self%announce()
    n = self%count()
    !$omp target teams distribute parallel do map(from: a(1:self%count()))
    do i = 1, n
      a(i) = i
    end do
  end subroutine
end module
program bindings_around_kernel
  use fields
  implicit none
  type(field) :: f
  integer :: a(6)
  call f%fill(a)
  if (sum(a) /= 21 .or. .not. f%is_announced) error stop 'FAIL'
  print *, 'PASS'
end program
