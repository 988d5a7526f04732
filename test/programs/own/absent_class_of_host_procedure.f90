! A target in an internal procedure may list a component of its host's absent polymorphic dummy.
! modes: device fallback
module fields
  implicit none
  type :: field
    real, allocatable :: u(:)
  end type
contains
  subroutine add(r, f)
    real :: r
    class(field), optional :: f
    call launch
  contains
    subroutine launch
      !$omp target map(to: f%u) map(tofrom: r)
      r = r + 1
      if (present(f)) r = r + f%u(1)
      !$omp end target
    end subroutine
  end subroutine
end module

program absent_class_of_host_procedure
  use fields
  implicit none
  real :: r
  r = 0
  call add(r)
  if (r /= 1) error stop 'FAIL'
  print *, 'PASS'
end program
