! The C library's allocator poisons fresh memory too.
! modes: device
! env: LD_PRELOAD=
include 'fresh_memory.inc'
