! The cases for one kind, which run on the host and then in a kernel. `program.rs` fills in what stands between @ signs.
module cases
  use results
  implicit none
contains
  subroutine run_all(parts, flags, choice, out, used)
    !$omp declare target
    real(8) :: parts(2, 731), x, y
    logical :: flags(9, 9, 9)
    integer :: choice(16), used(@COUNT@), i
    complex(8) :: out(room, @COUNT@)
    @TYPE@, allocatable :: pool(:)
    allocate(pool(731))
    do i = 1, 731
      x = parts(1, i)
      y = parts(2, i)
      if (i < 730) pool(i) = @FROM_REALS@
      if (i >= 730) pool(i) = @FROM_WIDE@
    end do
    do i = 1, @COUNT@
      call run(i, pool, flags, choice, pool(730:), out(:, i), used(i))
    end do
  end subroutine

  subroutine run(which, pool, flags, choice, wide, out, used)
    !$omp declare target
    integer :: which, choice(16), used
    @TYPE@ :: pool(9, 9, 9), wide(2)
    logical :: flags(9, 9, 9)
    complex(8) :: out(room)
    integer :: first(3), last(3), step(3)
    step = choice(4:6)
    first = merge(1, 9, step > 0)
    last = first + (choice(1:3) - 1) * step
    call run_on(which, pool(first(1):last(1):step(1), first(2):last(2):step(2), first(3):last(3):step(3)), &
                pool(first(1):last(1):step(1), 5, first(2):last(2):step(2)), &
                pool(4, first(2):last(2):step(2), first(1):last(1):step(1)), &
                pool(2, 7, first(1):last(1):step(1)), pool(first(1):last(1):step(1), 3, 8), pool(6, 6, 6), &
                wide(1), wide(2), flags(:choice(1), 9:10 - choice(2):-1, :choice(3)), flags(1, :choice(1), 9), &
                flags(9, 9, 9), choice(7), mod(choice(7), 3) + 1, choice(8), choice(9:), out, used)
  end subroutine

  subroutine run_on(which, a, b, c, v, w, s, e, f, ma, mv, flag, d, next, n, shifts, out, used)
    !$omp declare target
    integer :: which, d, next, n, shifts(:), used
    @TYPE@ :: a(:, :, :), b(:, :), c(:, :), v(:), w(:), s, e, f
    logical :: ma(:, :, :), mv(:), flag
    complex(8) :: out(room)
    select case (which)
@CALLS@    end select
  end subroutine

@CASES@
  subroutine overwrite(to, from)
    !$omp declare target
    @TYPE@, target :: to(:, :), from(:, :)
    to = from
  end subroutine

  subroutine overwrite_vector(to, from)
    !$omp declare target
    @TYPE@, target :: to(:), from(:)
    to = from
  end subroutine

  subroutine rotate_contiguous(array, count)
    !$omp declare target
    integer :: count
    @TYPE@ :: array(count)
    if (count > 1) array(1) = array(count)
  end subroutine
end module

program compare
  use cases
  implicit none
  integer, parameter :: trials = @TRIALS@, case_count = @COUNT@
  logical, parameter :: is_rounded(case_count) = [@ROUNDED@]
  integer, save :: choices(16, trials), used(case_count, trials), wanted_used(case_count), which, trial, wrong = 0
  real(8), save :: parts(2, 9 * 9 * 9 + 2, trials)
  logical, save :: flags(9, 9, 9, trials)
  complex(8), save :: out(room, case_count, trials), wanted(room, case_count)
  open(10, file='inputs', access='stream', form='unformatted')
  read(10) choices, parts, flags
  !$omp target teams distribute parallel do map(to: choices, parts, flags) map(from: out, used)
  do trial = 1, trials
    call run_all(parts(:, :, trial), flags(:, :, :, trial), choices(:, trial), out(:, :, trial), used(:, trial))
  end do
  do trial = 1, trials
    call run_all(parts(:, :, trial), flags(:, :, :, trial), choices(:, trial), wanted, wanted_used)
    do which = 1, case_count
      associate (got => out(:used(which, trial), which, trial), right => wanted(:wanted_used(which), which))
        if (agree(got, right, merge(@TOLERANCE@, 0d0, is_rounded(which)))) cycle
        wrong = wrong + 1
        if (wrong < 6) print *, 'case', which, 'trial', trial, 'choices', choices(:8, trial), 'wide', parts(:, 730:, trial)
        if (wrong < 6) call show_difference(got, right, merge(@TOLERANCE@, 0d0, is_rounded(which)))
      end associate
    end do
  end do
  if (wrong == 0 .and. all(sum(used, 2) > 0)) print *, 'PASS'
end program
