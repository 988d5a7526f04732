! A kernel can ask whether an optional scalar is present, and use it if so, however the scalar reaches it.
! levels: -O0 -O2
include 'support.inc'
module asking
  use support
  implicit none
contains
  subroutine ask(wanted, count, by_value, phase, short, long, any_length)
    integer :: wanted(6)
    integer, optional :: count
    real, optional, value :: by_value
    complex(8), optional :: phase
    character(3), optional :: short
    character(20), optional :: long
    character(*), optional :: any_length
    integer :: got(6), i
    got = -1
    !$omp target
    if (present(count)) got(1) = count
    if (present(by_value)) got(2) = int(by_value)
    if (present(phase)) got(3) = int(aimag(phase))
    if (present(short)) got(4) = ichar(short(3:3))
    if (present(long)) got(5) = ichar(long(20:20))
    if (present(any_length)) got(6) = ichar(any_length(len(any_length):))
    !$omp end target
    call expect(all(got == wanted), 'named in no clause')
    got = -1
    !$omp target nowait firstprivate(count, phase) map(got)
    got(1) = or_default(count)
    if (present(phase)) got(3) = int(aimag(phase))
    !$omp end target
    !$omp taskwait
    call expect(all(got([1, 3]) == wanted([1, 3])), 'deferred, and passed on')
    call inner()
    !$omp parallel do num_threads(2)
    do i = 1, 2
      !$omp target map(from: got(i:i))
      got(i) = -1
      if (present(count)) got(i) = count
      !$omp end target
    end do
    call expect(all(got(1:2) == wanted(1)), 'from several threads')
  contains
    subroutine inner()
      integer :: each(4), k
      !$omp target teams distribute parallel do map(from: each)
      do k = 1, 4
        each(k) = -1
        if (present(count)) each(k) = count
      end do
      call expect(all(each == wanted(1)), 'a dummy of the host')
      each = 0
      !$omp target teams distribute parallel do
      do k = 1, merge(2, 4, present(count))
        each(k) = 1
      end do
      call expect(sum(each) == merge(4, 2, wanted(1) == -1), 'in a loop bound')
    end subroutine
  end subroutine

  integer function or_default(count)
    !$omp declare target
    integer, optional :: count
    or_default = -1
    if (present(count)) or_default = count
  end function
end module

program optionals_of_every_kind
  use asking
  implicit none
  call ask([-1, -1, -1, -1, -1, -1])
  call ask([4, 5, 6, 99, 116, 122], 4, 5.0, (0d0, 6d0), 'abc', 'abcdefghijklmnopqrst', 'the last letter is z')
  call ask([-1, 5, -1, 99, -1, 97], by_value=5.0, short='abc', any_length='a')
  print *, 'PASS'
end program
