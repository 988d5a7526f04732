program fresh_memory
  use iso_c_binding
  use omp_lib
  implicit none
  integer, parameter :: sizes(*) = [24, 24, 5000, 5000, 3000000]
  integer(c_int8_t), allocatable, target :: bytes(:)
  integer(c_size_t) :: n
  type(c_ptr) :: block
  integer :: i, device, host
  allocate(bytes(maxval(sizes)), source=1_c_int8_t)
  !$omp target map(tofrom: bytes(1:1))
  bytes(1) = 2
  !$omp end target
  device = omp_get_default_device()
  host = omp_get_initial_device()
  do i = 1, size(sizes)
    n = sizes(i)
    block = omp_target_alloc(n, device)
    if (omp_target_memcpy(c_loc(bytes), block, n, 0_c_size_t, 0_c_size_t, host, device) /= 0) error stop 'FAIL: copy'
    if (any(bytes(:n) /= 127)) error stop 'FAIL: no poison'
    bytes = 1
    if (omp_target_memcpy(block, c_loc(bytes), n, 0_c_size_t, 0_c_size_t, device, host) /= 0) error stop 'FAIL: copy'
    call omp_target_free(block, device)
  end do
  deallocate(bytes)
  print *, 'PASS'
end program
