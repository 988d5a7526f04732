! A kernel assigns mapped arrays of structures, whose descriptors come from the host.
program gpu_assigned_structures
  implicit none
  type :: particle
    real(8) :: x(3)
    integer :: tag
  end type
  type :: patch
    type(particle), allocatable :: now(:), before(:)
  end type
  type(particle), allocatable :: old(:), new(:), turned(:)
  type(patch) :: patches(4)
  integer :: i, j
  allocate(old(0:5), new(0:5), turned(6))
  old = [(particle(i, i), i = 1, 6)]
  do i = 1, 4
    patches(i)%now = [(particle(j, 10 * i + j), j = 1, 3)]
    patches(i)%before = old(:2)
  end do
  !$omp target map(to: old) map(tofrom: new, turned)
  new = old
  turned = cshift(old, 2)
  !$omp end target
  !$omp target teams distribute parallel do map(tofrom: patches)
  do i = 1, 4
    patches(i)%before = patches(i)%now
  end do
  if (all(new%tag == old%tag) .and. all(turned%tag == [3, 4, 5, 6, 1, 2]) .and. lbound(new, 1) == 0 .and. &
      all([(patches(i)%before(3)%tag == 10 * i + 3, i = 1, 4)])) then
    print *, 'PASS'
  else
    print *, 'FAIL', new%tag, turned%tag
  end if
end program
