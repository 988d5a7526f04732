! A scalar of the host procedure or of a module that a clause lists is the mapped variable, not a private copy.
include 'support.inc'
module shared_state
  implicit none
  integer :: counter, stored
  complex(8) :: phase
  character(24) :: title
end module

program mapped_by_association
  use support
  implicit none
  interface
    subroutine from_host(text, n)
      character(*) :: text
      integer :: n
    end subroutine
  end interface
  external :: on_device
  character(7) :: word
  word = 'abcdefg'
  call from_module()
  call from_host(word, 10)
  call expect(word == 'Xbcdef7', 'a string of assumed length')
  print *, 'PASS'
contains
  subroutine from_module()
    use shared_state, only: renamed => counter, phase, title, stored
    integer :: i, seen
    renamed = 1; phase = (1, 2); title = 'before'; stored = 5
    !$omp target map(tofrom: renamed, phase) map(from: title)
    renamed = renamed + 1; phase = conjg(phase); title = 'after'
    !$omp end target
    call expect(renamed == 2 .and. phase == (1, -2) .and. title == 'after', 'variables of a module')
    !$omp target teams distribute parallel do map(tofrom: renamed)
    do i = 1, 10
      !$omp atomic
      renamed = renamed + i
    end do
    call expect(renamed == 57, 'an atomic on a combined construct')
    !$omp target data map(tofrom: stored) use_device_addr(stored)
    call on_device(stored)
    !$omp end target data
    call expect(stored == 6, 'a device address')
    !$omp target map(to: renamed) map(from: seen)
    seen = renamed + stored
    !$omp end target
    call expect(seen == 63, 'one mapped, one implicit')
  end subroutine
end program

subroutine on_device(value)
  implicit none
  integer :: value
  call inner()
contains
  subroutine inner()
    !$omp target has_device_addr(value)
    value = value + 1
    !$omp end target
  end subroutine
end subroutine

subroutine from_host(text, n)
  use support
  implicit none
  character(*) :: text
  integer :: n, kept
  real(8) :: total
  logical :: done
  total = 0; done = .false.; kept = 3
  call inner()
  call expect(total == 165 .and. done .and. kept == 3, 'variables of the host')
contains
  subroutine inner()
    integer :: i
    !$omp target map(tofrom: total) map(to: n)
    !$omp parallel do reduction(+: total)
    do i = 1, n
      total = total + i * kept
    end do
    kept = 0
    !$omp end target
    !$omp target nowait map(from: done) map(tofrom: text)
    done = .true.
    text(1:1) = 'X'
    text(len(text):) = achar(48 + len(text))
    !$omp end target
    !$omp taskwait
  end subroutine
end subroutine
