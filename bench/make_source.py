#!/usr/bin/env python3
"""Print a Fortran module of many ordinary routines and one that offloads.

Most files of an application that offloads look like this.
"""

import argparse

ORDINARY = """
  subroutine relax{index}(grid, source, work)
    real(8) :: grid(:, :), source(:, :)
    real(8), allocatable :: work(:, :)
    work = grid + {index} * source
    grid(2:, :) = work(:size(grid, 1) - 1, :) - source(2:, :)
    print *, sum(grid), maxval(work)
  end subroutine
"""
OFFLOADING = """
  subroutine number(cells)
    real :: cells(:)
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, size(cells)
      cells(i) = i
    end do
  end subroutine
"""


def make_source(count: int) -> str:
    """Return a module of `count` routines without OpenMP, and one with a target."""
    routines = "".join(ORDINARY.format(index=index) for index in range(count))
    return f"module solver\ncontains{routines}{OFFLOADING}end module\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, help="the number of ordinary routines")
    print(make_source(parser.parse_args().count), end="")


def make_loop(count: int) -> str:
    """A routine whose time loop launches so many kernels on 20 allocatables."""
    names = [f"a{number}" for number in range(20)]
    lines = ["subroutine run(n, steps, r)", "integer :: n, steps, step, i", "real(8) :: r"]
    lines += [f"real(8), allocatable :: {name}(:)" for name in names]
    lines += [f"allocate({name}(n), source=1d0)" for name in names] + ["do step = 1, steps"]
    for kernel in range(count):
        result, left, right = (names[(kernel + offset) % 20] for offset in (0, 1, 7))
        lines += ["!$omp target teams distribute parallel do", "do i = 1, n"]
        lines += [f"{result}(i) = 0.5d0 * ({left}(i) + {right}(i))", "end do"]
        if kernel % 5 == 0:
            lines.append(f"if ({result}(1) > 1d9) r = r + 1")
    return "\n".join([*lines, "end do", "r = a0(1)", "end", ""])


def make_wide(count: int) -> str:
    """A program that launches one kernel on so many small arrays, 3,000 times."""
    numbers = range(count)
    lines = [f"real(8) :: a{number}(16)" for number in numbers] + [f"a{number} = 1" for number in numbers]
    lines += ["do step = 1, 3000", "!$omp target", "do i = 1, 16"]
    lines += [f"a{number}(i) = a{number}(i) + a{number + 1}(i)" for number in numbers[::2]]
    lines += ["end do", "!$omp end target", "end do", "if (a0(1) /= 3001) error stop 'FAIL'"]
    return "\n".join(["integer :: step, i", *lines, "end", ""])
