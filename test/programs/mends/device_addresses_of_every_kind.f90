! Each kind of variable gives the device's address, which the runtime and kernels can then use.
! levels: -O0 -O2
module addresses
  use iso_c_binding
  use omp_lib
  implicit none
  real(8), allocatable, target :: pool(:, :)
contains
  subroutine check(got, host, what)
    type(c_ptr), value :: got, host
    character(*) :: what
    if (.not. c_associated(got, mapped(host))) error stop 'FAIL: ' // what
  end subroutine
  type(c_ptr) function mapped(host)
    type(c_ptr), value :: host
    mapped = host
    if (omp_get_num_devices() > 0) mapped = device_side(host)
  end function
  type(c_ptr) function device_side(host)
    type(c_ptr), value :: host
    real(8), pointer :: first
    integer(c_intptr_t) :: address
    call c_f_pointer(host, first)
    !$omp target map(from: address) map(alloc: first)
    address = loc(first)
    !$omp end target
    device_side = transfer(address, host)
  end function
  subroutine dummies(shaped, sized, open, grown, n, is_on)
    integer :: n
    real(8), target :: shaped(:, :), sized(n), open(*)
    real(8), allocatable, target :: grown(:, :)
    logical :: is_on
    type(c_ptr) :: got(4)
    got = c_null_ptr
    !$omp target data use_device_addr(shaped, sized, open, grown) if(is_on)
    got = [c_loc(shaped(2, 2)), c_loc(sized), c_loc(open), c_loc(grown)]
    !$omp end target data
    if (is_on) then
      call check(got(1), c_loc(shaped(2, 2)), 'assumed shape')
      call check(got(2), c_loc(sized), 'explicit shape')
      call check(got(3), c_loc(open), 'assumed size')
      call check(got(4), c_loc(grown), 'allocatable')
    else if (.not. c_associated(got(1), c_loc(shaped(2, 2))) .or. .not. c_associated(got(2), c_loc(sized))) then
      error stop 'FAIL: switched off'
    end if
  end subroutine
  subroutine doubled(handle, n)
    type(c_ptr) :: handle
    integer :: n
    real(8), pointer :: values(:)
    !$omp target data use_device_ptr(handle) device(omp_get_default_device())
    !$omp target is_device_ptr(handle) private(values)
    call c_f_pointer(handle, values, [n])
    values(n) = 2 * values(n)
    !$omp end target
    !$omp end target data
  end subroutine
  subroutine mapped_here(v)
    real(8), target :: v(:)
    integer :: i
    !$omp target data map(tofrom: v) use_device_addr(v)
    !$omp target teams distribute parallel do has_device_addr(v)
    do i = 1, size(v)
      v(i) = i
    end do
    !$omp end target data
  end subroutine
end module
program device_addresses_of_every_kind
  use addresses
  implicit none
  type :: holder
    real(8), allocatable :: part(:)
  end type
  type(holder), target :: h
  real(8), pointer :: view(:), line(:)
  real(8), target :: lone(6)
  type(c_ptr) :: handle, got
  allocate(pool(4, 5), h%part(8), line(10), source=1d0)
  !$omp target enter data map(to: pool, h%part, line(4:6))
  call dummies(pool(1:3:2, 2:), pool(:, 2), pool(:, 3), pool, 4, .true.)
  call dummies(pool, pool(:, 2), pool(:, 3), pool, 4, .false.)

  view(-1:) => pool(2, :)
  !$omp target data use_device_addr(view, pool)
  got = c_loc(view(1))
  handle = c_loc(pool(2, 3))
  !$omp end target data
  call check(got, c_loc(pool(2, 3)), 'pointer')
  call check(handle, c_loc(pool(2, 3)), 'module variable')
  associate (part => h%part)
    !$omp target data use_device_addr(part)
    got = c_loc(part)
    !$omp end target data
  end associate
  call check(got, c_loc(h%part), 'component')
  !$omp target data use_device_addr(line(4:6))
  got = c_loc(line(5))
  !$omp end target data
  call check(got, c_loc(line(5)), 'section')

  handle = c_loc(pool)
  call doubled(handle, 20)
  if (.not. c_associated(handle, c_loc(pool))) error stop 'FAIL: the pointer has changed'
  handle = c_loc(lone)
  !$omp target data use_device_ptr(handle)
  got = handle
  !$omp end target data
  if (.not. c_associated(got, c_loc(lone))) error stop 'FAIL: data that is not mapped'
  call mapped_here(lone)
  !$omp target exit data map(from: pool, h%part, line(4:6))
  if (pool(4, 5) /= 2 .or. sum(pool) /= 21 .or. sum(lone) /= 21) error stop 'FAIL: values'
  deallocate(pool, h%part, line)
  print *, 'PASS'
end program
