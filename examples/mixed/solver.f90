!> Moves each element halfway to its index, in each step.
subroutine relax(field, size, steps) bind(c)
  use iso_c_binding
  implicit none
  integer(c_int), value :: size, steps
  real(c_double) :: field(size)
  integer :: step, i
  do step = 1, steps
    !$omp target teams distribute parallel do
    do i = 1, size
      field(i) = (field(i) + i) / 2
    end do
  end do
end subroutine
