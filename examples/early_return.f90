subroutine smooth(total, is_last)
  integer :: total, work(1000)
  logical :: is_last
  work = 1
  !$omp target nowait map(to: work) map(from: total)
  total = sum(work)
  !$omp end target
  if (is_last) return
  !$omp taskwait
end subroutine
