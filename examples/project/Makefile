OFFLOAD_FLAGS = -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu
FFLAGS = -O2 $(OFFLOAD_FLAGS)

waves: main.o checksum.o libkernels.a
	$(FC) $(FFLAGS) $^ -o $@

libkernels.a: kernels.o
	$(AR) rcs $@ $^

main.o: main.F90 kernels.o
	$(FC) $(FFLAGS) -DLAUNCHES=4 -c $< -o $@

%.o: %.f90
	$(FC) $(FFLAGS) -c $< -o $@

%.o: %.f
	$(FC) $(FFLAGS) -c $< -o $@
