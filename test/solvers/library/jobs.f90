! The jobs of `jobs.rs`. A program has three copies, in each of which `home` is another word. They are external
! procedures, so that any file can call them. `total` is 0 when one starts.
module home_parts
  use state
  implicit none
contains
  subroutine add_to(to, from, length, shift)
    integer :: length, to(length), from(length), shift, i
    !$omp target teams distribute parallel do
    do i = 1, length
      to(i) = mod(to(i) + from(i) + shift, modulus)
    end do
  end subroutine
  subroutine raise(array, length, shift)
    integer :: length, array(length), shift, i
    !$omp target teams distribute parallel do
    do i = 1, length
      array(i) = mod(array(i) + shift, modulus)
    end do
  end subroutine
  integer function sum_of(part)
    integer :: part(:), i
    sum_of = 0
    do i = 1, size(part)
      sum_of = sum_of + part(i)
    end do
  end function
  subroutine set(part, value)
    integer :: part(:), value
    part = value
  end subroutine
  subroutine exchange(element, value, old)
    integer :: element, value, old
    old = element
    element = value
  end subroutine
  ! In an odd pass a kernel is the last to write the scratch, and in an even one the host has given it new values.
  subroutine use_scratch(scratch, a, k, step, total, pass)
    integer :: scratch(n), a(n), k, step, total, pass
    scratch = pass
    if (pass == 1) then
      call add_to(scratch, a, n, step)
      total = scratch(k)
    else
      call add_to(a, scratch, n, k)
    end if
  end subroutine
end module

subroutine home_relay(job, a, k, step, total)
  use state
  procedure(any_job) :: job
  integer :: a(n), k, step, total
  call job(a, k, step, total)
  ! The callee returns to code that reads the array.
  if (a(k) < 0) total = -1
end subroutine

! job read_element
  total = a(6 * k)
! job read_column
  total = sum_of(m(:, k))
! job read_row
  total = sum_of(m(k, :))
! job read_whole
  total = sum_of(a(:n + zero))
! job read_indexed
  picks = [k + 20, k, k + 9]
  do i = 1, 3 + zero
    total = total + a(picks(i))
  end do
! job read_until
  do i = k, n + zero
    if (mod(a(i), 5) == 0) exit
    total = total + a(i)
  end do
! job write_element
  a(6 * k) = step
! job write_column
  call set(m(:, k), step)
! job write_row
  call set(m(k, :), step)
! job write_whole
  call set(a(:n + zero), step)
! job write_indexed
  picks = [k + 20, k, k + 9] + zero
  a(picks) = step
! job write_until
  do i = k, n + zero
    if (mod(a(i), 5) == 0) return
    a(i) = step
  end do
! job exchange_element
  call exchange(a(6 * k), step, total)
! job wrap_around
  a(1) = a(n - k)
! job threaded
  !$omp parallel do reduction(+: total)
  do i = k, n
    total = total + a(i)
    a(i) = mod(a(i) + step, modulus)
  end do
! job sum_by_dimension
  total = maxval(sum(m, dim=2 + zero))
! job locate
  total = maxloc(a(k:), dim=1, back=zero == 0)
! job multiply
  total = sum(matmul(m, a(k:k + columns - 1)) / modulus)
! job shift
  m = cshift(m, k, dim=2 + zero)
! job reorder
  m = reshape(m, [rows, columns], order=[2 + zero, 1])
! job reinterpret
  total = sum(int(transfer(a(k:), [0_2])))
! job through_string
  character(8 * n) :: text
  write (text, *) a(k:k + 9)
  read (text, *) a(n:n - 9:-1)
! job through_file
  open (newunit=i, status='scratch')
  write (i, *) m(k, :)
  rewind (i)
  read (i, *) m(:, k)
  close (i)
! job timed
  real :: seconds
  call system_clock(i)
  call cpu_time(seconds)
  if (omp_get_wtime() + seconds + i < -1) total = -1
  call date_and_time(values=a(k:k + 7))
  a(k:k + 7) = merge(step, 0, a(k) > modulus)
! job launch_on_section
  call raise(a(k + 1:k + 20), 20, step)
! job launch_on_columns
  do i = k, columns
    call raise(m(:, i), rows, step)
  end do
! job launch_on_row
  call raise(m(k, :), columns, step)
! job launch_and_drop
  ! The host's kernel has no copy to spoil.
  !$omp target map(to: a) map(from: total)
  total = a(k)
  if (.not. omp_is_initial_device()) a(k:k + 9) = 0
  !$omp end target
! job automatic_scratch
  do i = 1, 2
    call one_pass(n + zero, i)
  end do
contains
  subroutine one_pass(length, pass)
    integer :: length, pass, scratch(length)
    call use_scratch(scratch, a, k, step, total, pass)
  end subroutine
! job allocated_scratch
  integer, allocatable :: scratch(:)
  do i = 1, 2
    allocate(scratch(n))
    call use_scratch(scratch, a, k, step, total, i)
    deallocate(scratch)
  end do
! job grow_and_move
  integer, allocatable :: grown(:), moved(:)
  grown = a
  call raise(grown, n, step)
  grown = [grown, k]
  call raise(grown, n + 1, step)
  call move_alloc(grown, moved)
  a = moved(2:)
