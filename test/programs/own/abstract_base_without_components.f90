! The declared type of a mapped object has no bytes, and its binding no `declare target`.
! early: omp-repair-binding-tables
module equations
  implicit none
  type, abstract :: equation
  contains
    procedure(pressure_of), deferred :: pressure
  end type
  abstract interface
    real(8) function pressure_of(self, density)
      import
      class(equation), intent(in) :: self
      real(8), intent(in) :: density
    end function
  end interface
  type, extends(equation) :: ideal
    real(8) :: factor = 2
  contains
    procedure :: pressure => ideal_pressure
  end type
contains
  real(8) function ideal_pressure(self, density)
    class(ideal), intent(in) :: self
    real(8), intent(in) :: density
    ideal_pressure = self%factor * density
  end function

  subroutine apply(law, r)
    class(equation) :: law
    real(8) :: r(4)
    integer :: i
    !$omp target teams distribute parallel do map(to: law) map(from: r)
    do i = 1, 4
      r(i) = law%pressure(real(i, 8))
    end do
  end subroutine
end module

program abstract_base_without_components
  use equations
  implicit none
  type(ideal) :: law
  real(8) :: r(4)
  law%factor = 3
  call apply(law, r)
  print *, merge('PASS', 'FAIL', all(r == [3, 6, 9, 12]))
end program
