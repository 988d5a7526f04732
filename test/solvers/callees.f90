module callees
  implicit none
  integer, parameter :: n = 12, modulus = 1009
  procedure(fill), pointer :: unknown_fill => fill
  procedure(add_up), pointer :: unknown_add_up => add_up
contains
  subroutine assumed_shape(to, from, other, factor, first, last, step)
    integer :: to(:), from(:), other(:), factor, first, last, step, i
    !$omp target teams distribute parallel do
    do i = first, last
      to(i) = mod(from(i) + factor * other(i) + step, modulus)
    end do
  end subroutine
  subroutine explicit_shape(to, from, other, factor, first, last, step)
    integer :: to(n), from(n), other(n), factor, first, last, step, i
    !$omp target teams distribute parallel do
    do i = first, last
      to(i) = mod(from(i) + factor * other(i) + step, modulus)
    end do
  end subroutine
  subroutine fill(array, step)
    integer :: array(n), step
    array = step
  end subroutine
  subroutine add_up(array, total)
    integer :: array(n), total
    total = sum(array)
  end subroutine
end module
