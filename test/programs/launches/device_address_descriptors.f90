! The descriptors of has_device_addr reach a kernel with their bounds and strides, beside other parameters.
! modes: device
program device_address_descriptors
  use omp_lib
  use iso_c_binding
  implicit none
  integer, pointer :: flat(:), shifted(:), grid(:, :)
  integer :: host(24), device, i
  type(c_ptr) :: block
  device = omp_get_default_device()
  block = omp_target_alloc(96_c_size_t, device)
  call c_f_pointer(block, flat, [24])
  call c_f_pointer(block, grid, [4, 6])
  shifted(-3:) => flat
  !$omp target teams distribute parallel do has_device_addr(shifted)
  do i = lbound(shifted, 1), ubound(shifted, 1)
    shifted(i) = i
  end do
  call add(grid(2, :), [1, 2, 3, 4, 5, 6])
  !$omp taskwait
  call fetch(flat, host)
  if (any(host /= [(i - 4 + merge((i + 2) / 4, 0, mod(i, 4) == 2), i = 1, 24)])) error stop 'FAIL'
  call omp_target_free(block, device)
  print *, 'PASS'
contains
  subroutine add(row, amounts)
    integer :: row(:), amounts(:), own(6), j
    own = amounts
    !$omp target has_device_addr(row) firstprivate(own) nowait
    do j = 1, size(row)
      row(j) = row(j) + own(j)
    end do
    !$omp end target
  end subroutine
  subroutine fetch(from, to)
    integer, pointer :: from(:)
    integer :: to(:), j
    !$omp target teams distribute parallel do has_device_addr(from)
    do j = 1, size(from)
      to(j) = from(j)
    end do
  end subroutine
end program
