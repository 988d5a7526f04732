! Each kind of optional array may be absent from any directive, and a kernel can ask whether it is.
! levels: -O0 -O2
module sources
  implicit none
  integer, parameter :: n = 6
contains
  subroutine expect(got, wanted, what)
    integer :: got(n), wanted
    character(*) :: what
    if (any(got /= wanted)) error stop 'FAIL: ' // what
  end subroutine
  recursive subroutine scribble()
    integer, volatile :: junk(4096)
    junk = -1
  end subroutine
  subroutine in_no_clause(wanted, shaped, sized, fixed, dense, grown, aimed, names)
    integer :: wanted, got(n), i
    integer, optional :: shaped(:, :), sized(wanted + n), fixed(n)
    integer, optional, contiguous :: dense(:)
    integer, optional, allocatable :: grown(:)
    integer, optional, pointer :: aimed(:)
    character(*), optional :: names(:)
    !$omp target teams distribute parallel do map(from: got)
    do i = 1, n
      got(i) = 0
      if (present(shaped)) got(i) = got(i) + shaped(i, 2)
      if (present(sized)) got(i) = got(i) + sized(i)
      if (present(fixed)) got(i) = got(i) + fixed(i)
      if (present(dense)) got(i) = got(i) + dense(i)
      if (present(grown)) got(i) = got(i) + grown(i)
      if (present(aimed)) got(i) = got(i) + aimed(i)
      if (present(names)) got(i) = got(i) + ichar(names(i)(3:3)) - ichar('a')
    end do
    call expect(got, wanted, 'in no clause')
  end subroutine
  subroutine listed(wanted, shaped, sized, open, grown, count, label)
    integer :: wanted, got(n), i
    integer, optional :: shaped(:, :), sized(n, 2), open(*), count
    integer, optional, allocatable :: grown(:)
    character(20), optional :: label
    !$omp target enter data map(to: shaped, sized, open(2:n), grown)
    !$omp target data map(to: count, label, shaped(1:n, 2:2))
    !$omp target update to(shaped(2, :), sized(2, :), open(3:4), grown, count)
    !$omp target parallel do map(from: got) map(present, to: shaped, sized(:, 2), open(2:n), grown) &
    !$omp map(tofrom: count, label) nowait
    do i = 1, n
      got(i) = first_or_zero(grown)
      if (present(shaped)) got(i) = got(i) + shaped(i, 2)
      if (present(sized)) got(i) = got(i) + sized(i, 2)
      if (present(open)) got(i) = got(i) + open(2)
      if (present(count)) got(i) = got(i) + count
      if (present(label)) got(i) = got(i) + ichar(label(20:20)) - ichar('a')
    end do
    !$omp taskwait
    !$omp end target data
    !$omp target exit data map(from: shaped, sized, open(2:n)) map(delete: grown)
    call expect(got, wanted, 'listed')
  end subroutine
  integer function first_or_zero(values)
    !$omp declare target
    integer, optional, allocatable :: values(:)
    first_or_zero = 0
    if (present(values)) first_or_zero = values(1)
  end function
  subroutine private_copies(wanted, shaped, grown, scratch)
    integer :: wanted, got(n)
    integer, optional :: shaped(:, :), scratch(:)
    integer, optional, allocatable :: grown(:)
    !$omp target map(from: got) firstprivate(shaped, grown) private(scratch)
    got = 0
    if (present(shaped)) got(1) = got(1) + shaped(1, 2)
    if (present(grown)) got(1) = got(1) + grown(1)
    if (present(scratch)) got(1) = got(1) + size(scratch) / n
    got = got(1)
    !$omp end target
    call expect(got, wanted, 'private')
  end subroutine
  subroutine copied_inside(wanted, shaped, count, total)
    integer :: wanted, got(n), i
    integer, optional :: shaped(:, :), count, total
    !$omp target teams distribute parallel do map(from: got) firstprivate(shaped, count) reduction(+: total)
    do i = 1, n
      got(i) = 0
      if (present(shaped)) got(i) = got(i) + shaped(i, 2)
      if (present(count)) got(i) = got(i) + count
      if (present(total)) got(i) = got(i) + 1
      if (present(total)) total = total + 1
    end do
    call expect(got, wanted, 'private in each thread')
  end subroutine
  subroutine on_the_device(wanted, shaped, sized)
    integer :: wanted, got(n)
    integer, optional, target :: shaped(:, :), sized(n)
    !$omp target data map(to: shaped, sized) use_device_addr(shaped, sized)
    !$omp target has_device_addr(shaped, sized) map(from: got)
    got = 0
    if (present(shaped)) got = got + shaped(1, 2)
    if (present(sized)) got = got + sized(2)
    !$omp end target
    !$omp end target data
    call expect(got, wanted, 'device addresses')
  end subroutine
  subroutine of_the_host(wanted, shaped, sized)
    integer :: wanted
    integer, optional :: shaped(:, :), sized(n)
    call inner()
  contains
    subroutine inner()
      integer :: got(n), i
      got = wanted
      !$omp target teams distribute parallel do
      do i = 1, merge(n, 3, present(shaped))
        got(i) = merge(0, wanted, i > 3 .and. .not. present(shaped)) - wanted
        if (present(shaped)) got(i) = got(i) + shaped(i, 2)
        if (present(sized)) got(i) = got(i) + sized(i)
      end do
      call expect(got, wanted, 'a dummy of the host')
    end subroutine
  end subroutine
end module
program optional_arrays
  use sources
  implicit none
  integer :: grid(n, 2), other(n, 2), long(20), short(n), spare(n), one
  integer, allocatable :: grown(:)
  integer, pointer :: aimed(:)
  character(3) :: names(n)
  character(20) :: label
  grid = 1; other = 1; long = 1; short = 1; spare = 1; one = 1; names = 'zzb'; label = repeat('b', 20)
  allocate(grown(n), aimed(n), source=1)
  call scribble(); call in_no_clause(0)
  call in_no_clause(7, grid, long, short, spare, grown, aimed, names)
  call scribble(); call in_no_clause(2, fixed=short, aimed=aimed)
  call scribble(); call listed(0)
  call listed(6, grid, other, long, grown, one, label)
  call scribble(); call listed(2, sized=other, count=one)
  call scribble(); call private_copies(0)
  call private_copies(3, grid, grown, short)
  call scribble(); call copied_inside(0)
  call copied_inside(3, grid, one, long(1))
  if (long(1) /= 1 + n) error stop 'FAIL: reduction'
  call scribble(); call on_the_device(0)
  call on_the_device(2, grid, short)
  call scribble(); call of_the_host(0)
  call of_the_host(2, grid, spare)
  call scribble(); call of_the_host(1, sized=spare)
  deallocate(grown, aimed)
  print *, 'PASS'
end program
