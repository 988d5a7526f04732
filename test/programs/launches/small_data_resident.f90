! A kernel sees the device's copy of small data that is resident, in whole or in part.
! levels: -O2
! modes: device
module small_resident
  implicit none
  type mesh
    integer :: n
    real(8), allocatable :: x(:)
    integer :: weight
  end type
  type view
    integer, pointer :: p(:) => null()
    integer :: n
  end type
contains
  integer function fixed(k, j)
    integer :: k(4), j
    !$omp target map(from: fixed)
    fixed = k(j)
    !$omp end target
  end function
  integer function shaped(k, j)
    integer :: k(:), j
    !$omp target map(from: shaped)
    shaped = k(j)
    !$omp end target
  end function
  integer function total(m)
    type(mesh) :: m
    integer :: i
    total = 0
    !$omp target teams distribute parallel do reduction(+: total)
    do i = 1, 5
      total = total + m%n * m%weight
    end do
  end function
  integer function length(v)
    type(view) :: v
    !$omp target map(from: length)
    length = v%n
    !$omp end target
  end function
end module
program small_data_resident
  use small_resident
  implicit none
  integer :: k(4), long(30)
  integer, target :: first(3), second(5)
  type(mesh) :: m
  type(view) :: v
  k = [1, 2, 3, 4]
  !$omp target data map(to: k)
  k = 0
  if (fixed(k, 4) /= 4 .or. shaped(k, 2) /= 2) error stop 'whole'
  !$omp end target data
  k = [1, 2, 3, 4]
  !$omp target data map(to: k(3:3))
  k = 9
  if (fixed(k, 3) /= 3 .or. shaped(k, 3) /= 3) error stop 'a part'
  !$omp end target data
  if (fixed(k, 3) /= 9 .or. shaped(k, 3) /= 9) error stop 'absent again'
  long = 5
  !$omp target data map(to: long)
  long = 6
  if (fixed(long(11:14), 1) /= 5 .or. shaped(long(21:), 10) /= 5) error stop 'within a larger array'
  !$omp end target data
  long(30) = 7
  if (shaped(long, 30) /= 7 .or. shaped(long(22:), 9) /= 7 .or. shaped(long(23:), 8) /= 7) error stop 'too large'

  allocate(m%x(3))
  m%n = 2; m%weight = 3; m%x = 0
  !$omp target data map(to: m)
  m%n = 7; m%weight = 11
  if (total(m) /= 30) error stop 'a record'
  !$omp end target data
  if (total(m) /= 385 .or. m%n /= 7 .or. size(m%x) /= 3) error stop 'an absent record'

  first = 1; v%p => first; v%n = 3
  !$omp target enter data map(to: v)
  !$omp target enter data map(to: v%p)
  v%p => second; v%n = 5
  if (length(v) /= 3 .or. .not. associated(v%p, second)) error stop 'a record with a pointer'
  v%p => first
  !$omp target exit data map(release: v%p)
  !$omp target exit data map(delete: v)
  if (length(v) /= 5) error stop 'an absent record with a pointer'
  print *, 'PASS'
end program
