! A complex number, a small record and a string reach a kernel with no copy, and a large record with one.
! max-copies: 44
program small_values_are_arguments
  implicit none
  type small
    integer :: i, j, k
  end type
  type large
    real(8) :: values(200)
  end type
  type(small) :: s
  type(large) :: l
  complex(8) :: z
  character(13) :: text
  real(8) :: total(1)
  integer :: step
  total = 0
  !$omp target enter data map(to: total)
  do step = 1, 40
    z = cmplx(step, 1, 8); s = small(0, 0, step); text = 'abcdefghijklm'; l%values(200) = step
    !$omp target firstprivate(s, text) nowait depend(inout: total)
    total(1) = total(1) + z%re + z%im + s%k + ichar(text(13:13))
    s%k = -1
    !$omp end target
    !$omp target firstprivate(l) nowait depend(inout: total)
    total(1) = total(1) + l%values(200)
    !$omp end target
  end do
  !$omp taskwait
  !$omp target exit data map(from: total)
  if (total(1) /= 3 * 820 + 40 * (1 + ichar('m')) .or. s%k /= 40) error stop 'FAIL'
  print *, 'PASS'
end program
