! A routine enters components of an absent record, and its internal procedure lets them leave.
module meshes
  implicit none
  type :: mesh
    real, allocatable :: u(:)
    real :: weights(7)
  end type
contains
  subroutine work(a, m)
    real :: a(4)
    type(mesh), optional :: m
    !$omp target enter data map(to: a, m%u, m%weights)
    !$omp target
    a(1) = 2
    if (present(m)) m%u(1) = m%weights(7)
    !$omp end target
    call finish()
  contains
    subroutine finish()
      !$omp target exit data map(release: m%weights) map(from: a, m%u)
    end subroutine
  end subroutine
end module

program absent_record_left_by_inner_routine
  use meshes
  implicit none
  type(mesh) :: m
  real :: a(4)
  a = 1
  call work(a)
  if (a(1) /= 2) error stop 'FAIL: absent'
  m = mesh([0., 0.], 3.)
  call work(a, m)
  if (m%u(1) /= 3) error stop 'FAIL: present'
  deallocate(m%u)
  print *, 'PASS'
end program
