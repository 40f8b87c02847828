# Builds against an installed throng. Then:
#   throng solve coins.subset --plugin ./subset.so

CFLAGS ?= -O2 -Wall -Wextra

subset.so: subset.c
	$(CC) $(CFLAGS) -shared -fPIC subset.c $(shell pkg-config --cflags --libs throng) -o $@
