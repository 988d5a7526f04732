! A kernel may deallocate its firstprivate array, which still starts from the host's values.
program private_buffer_reallocated
  implicit none
  integer, allocatable :: resident(:), unallocated(:)
  integer :: answer, round
  allocate(resident(3:6), source=1)
  !$omp target enter data map(to: resident)
  do round = 1, 3
    resident(:) = 10 * round
    call reshape_copies(resident, unallocated)
    if (answer /= 10 * round + 8) error stop 'FAIL: wrong answer'
    if (lbound(resident, 1) /= 3 .or. allocated(unallocated)) error stop 'FAIL: the originals have changed'
  end do
  !$omp target exit data map(delete: resident)
  deallocate(resident)
  print *, 'PASS'
contains
  subroutine reshape_copies(a, b)
    integer, allocatable :: a(:), b(:)
    !$omp target firstprivate(a, b) map(from: answer)
    answer = a(6)
    deallocate(a)
    if (round /= 2) allocate(a(100))
    if (.not. allocated(b)) allocate(b(7))
    b(7) = 1
    answer = answer + size(b) + b(7)
    !$omp end target
  end subroutine
end program
