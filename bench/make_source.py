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
