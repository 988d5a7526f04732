// Fortran's runtime for a GPU, as one unit. Each module for a GPU takes the functions that it calls before it is
// optimised, so a descriptor's rank and type are mostly constants here.
//
// The functions have the names and the parameters by which flang calls its own runtime. None is recursive, and none
// keeps an array of subscripts, so that a kernel's stack stays small and has a known size.

#include "fortran/allocate.h"
#include "fortran/assign.h"
#include "fortran/complex.h"
#include "fortran/inquire.h"
#include "fortran/locate.h"
#include "fortran/numbers.h"
#include "fortran/output.h"
#include "fortran/private_arrays.h"
#include "fortran/products.h"
#include "fortran/reduce.h"
#include "fortran/reshape.h"
#include "fortran/strings.h"
#include "fortran/temporaries.h"
