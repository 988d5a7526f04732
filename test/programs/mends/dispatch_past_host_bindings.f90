! Each type-bound call of a kernel reaches its own binding, with host-only ones before and between them.
! levels: -O0 -O2
module laws
  implicit none
  type :: gas
    integer :: scale
  contains
    procedure :: a_report => on_host, c_check => on_host, e_save => on_host
    procedure :: b_pressure => gas_pressure, d_energy => gas_energy
    generic :: measure => d_energy
  end type
  type, extends(gas) :: plasma
  contains
    procedure :: d_energy => plasma_energy, f_charge => plasma_charge
  end type
contains
  integer function on_host(g)
    class(gas), intent(in) :: g
    on_host = -g%scale
  end function
  integer function gas_pressure(g)
    !$omp declare target
    class(gas), intent(in) :: g
    gas_pressure = g%scale
  end function
  integer function gas_energy(g)
    !$omp declare target
    class(gas), intent(in) :: g
    gas_energy = 10 * g%scale
  end function
  integer function plasma_energy(g)
    !$omp declare target
    class(plasma), intent(in) :: g
    plasma_energy = 100 * g%scale + g%f_charge()
  end function
  integer function plasma_charge(g)
    !$omp declare target
    class(plasma), intent(in) :: g
    plasma_charge = 1000 * g%scale
  end function
  subroutine fill(g, got)
    class(gas), intent(in) :: g
    integer :: got(4), i
    !$omp target teams distribute parallel do map(to: g) map(from: got)
    do i = 1, 4
      got(i) = g%measure() - g%b_pressure()
    end do
  end subroutine
end module
program dispatch_past_host_bindings
  use laws
  implicit none
  integer :: got(4)
  call fill(gas(2), got)
  if (any(got /= 18)) error stop 'FAIL: the parent'
  call fill(plasma(3), got)
  if (any(got /= 3297)) error stop 'FAIL: the extension'
  print *, 'PASS'
end program
