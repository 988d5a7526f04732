! A kernel asks whether the optionals of its `is_device_ptr` clause are present.
module probes
  use iso_c_binding
  implicit none
contains
  integer function given(first, second)
    type(c_ptr), optional :: first, second
    given = 0
    !$omp target is_device_ptr(first, second) map(tofrom: given)
    if (present(first)) given = given + 1
    if (present(second)) given = given + 10
    !$omp end target
  end function
end module
program device_pointer_asked_about
  use probes
  implicit none
  if (given() /= 0 .or. given(second=c_null_ptr) /= 10 .or. given(c_null_ptr, c_null_ptr) /= 11) error stop 'FAIL'
  print *, 'PASS'
end program
