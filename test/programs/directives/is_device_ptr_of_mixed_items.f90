! A `c_ptr` in `is_device_ptr` is passed by value. A pointer and an assumed-shape array beside it have device addresses.
! modes: device
program is_device_ptr_of_mixed_items
  use iso_c_binding
  implicit none
  integer, target :: a(4), b(4), c(4)
  integer, pointer :: p(:)
  a = 1
  b = 2
  c = 3
  !$omp target data map(tofrom: a, b, c)
  !$omp target data use_device_addr(a, b, c)
  p => b
  call add(a, p, c_loc(c))
  !$omp end target data
  !$omp end target data
  if (any(a /= 6)) error stop 'FAIL'
  print *, 'PASS'
contains
  subroutine add(x, y, address)
    integer :: x(:), k
    integer, pointer :: y(:)
    type(c_ptr), value :: address
    !$omp target is_device_ptr(x, address, y)
    block
      integer, pointer :: z(:)
      call c_f_pointer(address, z, [4])
      do k = 1, 4
        x(k) = x(k) + y(k) + z(k)
      end do
    end block
    !$omp end target
  end subroutine
end program
