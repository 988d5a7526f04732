module kernels
  implicit none
contains
  !> Starts to fill `wave`, and returns at once. The caller waits.
  subroutine launch(wave, height)
    integer :: wave(:), height, i
    integer, allocatable :: profile(:)
    profile = [(height * i, i = 1, size(wave))]
    !$omp target teams distribute parallel do nowait firstprivate(profile) map(from: wave)
    do i = 1, size(wave)
      wave(i) = profile(i)
    end do
  end subroutine
end module
