! What one iteration of a `do concurrent` assigns is there afterwards, in a dummy, a module variable or an optional.
! levels: -O0 -O2
! flags: -fdo-concurrent-to-openmp=device
module searches
  implicit none
  complex(8) :: peak
  real :: scratch
contains
  subroutine search(a, n, is_found, place, weights)
    integer :: n, a(n), i
    logical :: is_found
    integer, optional :: place, weights(n)
    complex(8) :: turn
    do concurrent (i = 1:n)
      scratch = 2*a(i)
      turn = cmplx(0, scratch, 8)
      a(i) = int(aimag(turn))
      if (present(weights)) a(i) = a(i)*weights(i)
      if (scratch == 600) then
        is_found = .true.
        peak = turn + 1
        if (present(place)) place = i
      end if
    end do
  end subroutine
end module

program concurrent_scalars_come_back
  use searches
  implicit none
  integer :: a(500), i, place
  logical :: is_found
  a = [(i, i = 1, 500)]
  is_found = .false.; place = 0; peak = 0
  call search(a, 500, is_found, place)
  if (.not. is_found .or. place /= 300 .or. peak /= (1, 600) .or. any(a /= [(2*i, i = 1, 500)])) error stop 1
  is_found = .false.
  call search(a, 500, is_found)
  if (.not. is_found .or. any(a /= [(4*i, i = 1, 500)])) error stop 2
  a = 1; is_found = .false.
  call search(a, 500, is_found, place, [(3, i = 1, 500)])
  if (is_found .or. place /= 300 .or. any(a /= 6)) error stop 3
  print *, 'PASS'
end program
