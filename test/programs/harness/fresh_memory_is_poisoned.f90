! Fresh memory on the device holds poison to its end, and never what an earlier kernel left there.
! modes: device
include 'fresh_memory.inc'
