! The exit data for the enter data of `callees`, which is in another file unless there is only one.
module exits
  use state
  implicit none
contains
  subroutine download(array)
    integer :: array(n)
    !$omp target exit data map(from: array)
  end subroutine
  subroutine download_patches(patches)
    type(private_box_patch) :: patches(:)
    !$omp target exit data map(from: patches)
  end subroutine
  ! Nothing calls it, so it must not change what the other directives of its file mean.
  subroutine upload_by_hand(patch)
    type(private_box_patch) :: patch
    !$omp target enter data map(to: patch%u)
  end subroutine
end module
