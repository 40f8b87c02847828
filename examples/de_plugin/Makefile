# Builds against an installed throng. Then:
#   throng solve rastrigin --plugin ./de.so --algorithm example-de

CFLAGS ?= -O2 -Wall -Wextra

de.so: de.c de_kernel.h
	$(CC) $(CFLAGS) $(shell pkg-config --cflags throng) -fopenmp-simd -shared -fPIC de.c -o $@
