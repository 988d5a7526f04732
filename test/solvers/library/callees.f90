! The routines that solvers call. Most have a kernel.
module callees
  use state
  implicit none
  procedure(fill), pointer :: unknown_fill => fill
  procedure(add_up), pointer :: unknown_add_up => add_up
  ! No kernel names `history`.
  type :: field
    integer :: rate = 1, cells = n
    integer, allocatable :: u(:), v(:), history(:)
  contains
    procedure :: advance
  end type
  ! With this, the type of a `class(field)` is known only at run time.
  type, extends(field) :: marked_field
    integer, allocatable :: marks(:)
  end type
contains
  subroutine assumed_shape(to, from, other, factor, first, last, step)
    integer :: to(:), from(:), other(:), factor, first, last, step, i
    !$omp target teams distribute parallel do
    do i = first, last
      to(i) = mod(from(i) + factor * other(i) + step, modulus)
    end do
  end subroutine
  subroutine explicit_shape(to, from, other, factor, first, last, step)
    integer :: to(n), from(n), other(n), factor, first, last, step, i
    !$omp target teams distribute parallel do
    do i = first, last
      to(i) = mod(from(i) + factor * other(i) + step, modulus)
    end do
  end subroutine
  ! The same values, if each thread has a `j` of its own.
  subroutine searching(to, from, other, factor, first, last, step)
    integer :: to(n), from(n), other(n), factor, first, last, step, i, j
    !$omp target teams loop
    do i = first, last
      to(i) = from(i) + factor * other(i) + step
      do j = 1, 100000
        if (j > 4 * modulus * (mod(i, 4) + 1)) exit
        to(i) = mod(to(i) + j, modulus)
      end do
      to(i) = to(i) + j - 4 * modulus * (mod(i, 4) + 1) - 1
    end do
  end subroutine
  ! The same values, if the team sees the `shift` that is set by the iteration with the last ticket.
  subroutine totalling(to, from, other, factor, first, last, step)
    integer :: to(n), from(n), other(n), factor, first, last, step, i, shift, parts(2), tickets
    parts = [step - 1, 1]
    !$omp target teams num_teams(1) private(shift, tickets)
    shift = 0
    tickets = 0
    if (first <= last) then
      !$omp distribute parallel do
      do i = first, last
        to(i) = from(i) + factor * other(i)
        if (ticket(tickets) == last - first + 1) shift = sum(parts)
      end do
    end if
    do i = first, last
      to(i) = mod(to(i) + shift, modulus)
    end do
    !$omp end target teams
  end subroutine
  integer function ticket(tickets)
    !$omp declare target
    integer :: tickets
    !$omp atomic capture
    tickets = tickets + 1
    ticket = tickets
    !$omp end atomic
  end function
  ! The same values, if the kernel finds the resident `tag`.
  subroutine tagged(to, from, other, factor, first, last, step)
    use omp_lib, only: omp_get_num_devices
    integer :: to(n), from(n), other(n), factor, first, last, step
    character(16) :: tag
    tag = 'add'
    !$omp target enter data map(to: tag)
    if (omp_get_num_devices() > 0) tag = 'stale'
    call follow_tag(tag, to, from, other, factor, first, last, step)
    !$omp target exit data map(delete: tag)
  end subroutine
  subroutine follow_tag(tag, to, from, other, factor, first, last, step)
    character(16) :: tag
    integer :: to(n), from(n), other(n), factor, first, last, step, i
    !$omp target teams distribute parallel do
    do i = first, last
      to(i) = mod(from(i) + factor * other(i) + merge(step, 0, tag(1:1) == 'a'), modulus)
    end do
  end subroutine
  ! The same values, if each serial statement runs once, and in its turn.
  subroutine bracketed(to, from, other, factor, first, last, step)
    integer :: to(n), from(n), other(n), factor, first, last, step, i, shift
    shift = step - 1
    !$omp target map(to: shift)
    shift = shift + 1
    !$omp parallel do
    do i = first, last
      to(i) = mod(from(i) + factor * other(i) + shift, modulus) - merge(1, 0, i == last)
    end do
    if (first <= last) to(last) = to(last) + 1
    !$omp end target
  end subroutine
  ! The same values, if a team's threads share its `start` and its `tile`, and no other team does.
  subroutine tiled(to, from, other, factor, first, last, step)
    integer, parameter :: width = 4
    integer :: to(n), from(n), other(n), factor, first, last, step, i, j, start, tile(width)
    !$omp target teams distribute private(start, tile)
    do j = 0, (last - first + width) / width - 1
      start = first + width * j
      !$omp parallel do
      do i = start, min(start + width - 1, last)
        tile(i - start + 1) = from(i) + factor * other(i)
      end do
      !$omp parallel do
      do i = min(start + width - 1, last), start, -1
        to(i) = mod(tile(i - start + 1) + step, modulus)
      end do
    end do
  end subroutine
  subroutine advance(self, step)
    class(field) :: self
    integer :: step, i
    !$omp target teams distribute parallel do
    do i = 1, self%cells
      self%u(i) = mod(self%u(i) + self%rate * self%v(i) + step, modulus)
    end do
  end subroutine
  subroutine advance_staged(self, step)
    class(field) :: self
    integer :: step
    !$omp target enter data map(to: self, self%u)
    call advance(self, step)
    !$omp target update from(present: self%u)
    !$omp target exit data map(release: self, self%u)
  end subroutine
  subroutine bump(array, length, step)
    integer :: length, array(length), step, i
    !$omp target teams distribute parallel do map(tofrom: array)
    do i = 1, length
      array(i) = mod(array(i) + step, modulus)
    end do
  end subroutine
  subroutine bump_global_or_stop(step, last_step)
    integer :: step, last_step
    call bump(global, n, step)
    if (step >= last_step) stop
  end subroutine
  ! It names `from(1)`, which need not be mapped, and never selects it.
  subroutine add_neighbours(to, from)
    integer :: to(n), from(n), i
    !$omp target teams distribute parallel do
    do i = 2, n
      to(i) = mod(merge(from(i - 1), 0, i > 2) + from(i), modulus)
    end do
  end subroutine
  subroutine add_loaded_neighbours(to, from)
    integer :: to(n), from(n), i, left
    !$omp target teams distribute parallel do private(left)
    do i = 2, n
      left = from(i - 1)
      if (i == 2) left = 0
      to(i) = mod(left + from(i), modulus)
    end do
  end subroutine
  subroutine bump_patch(patch, step)
    type(private_box_patch) :: patch
    integer :: step, i
    !$omp target teams distribute parallel do
    do i = 1, n
      patch%u(i) = mod(patch%u(i) + step, modulus)
    end do
  end subroutine
  subroutine upload(array)
    integer :: array(n)
    !$omp target enter data map(to: array)
  end subroutine
  subroutine update_from(array, first, last)
    integer :: array(n), first, last
    !$omp target update from(array(first:last))
  end subroutine
  subroutine update_to(array, first, last)
    integer :: array(n), first, last
    !$omp target update to(array(first:last))
  end subroutine
  subroutine upload_patches(patches)
    type(private_box_patch) :: patches(:)
    !$omp target enter data map(to: patches)
  end subroutine
  subroutine upload_fields(patches)
    type(private_box_patch) :: patches(:)
    !$omp target enter data map(to: patches(2)%u)
  end subroutine
  subroutine download_fields(patches)
    type(private_box_patch) :: patches(:)
    !$omp target exit data map(from: patches(2)%u)
  end subroutine
  subroutine drop_patch(patch)
    type(private_box_patch) :: patch
    !$omp target exit data map(release: patch, patch%u)
  end subroutine
  subroutine fill(array, step)
    integer :: array(n), step
    array = step
  end subroutine
  subroutine add_up(array, total)
    integer :: array(n), total
    total = sum(array)
  end subroutine
end module
