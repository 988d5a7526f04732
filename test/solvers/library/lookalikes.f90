! The user's own routines, with the names of routines in flang's library.
subroutine flush()
  use state
  mailbox = sum(global)
end subroutine
subroutine sleep(value)
  use state
  integer :: value
  global = value
end subroutine
