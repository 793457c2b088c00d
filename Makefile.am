SUBDIRS = c scripts packaging bench tests
EXTRA_DIST = LICENSE README.md docs

AM_DISTCHECK_CONFIGURE_FLAGS = CC='$(CC)' MPIEXEC='$(MPIEXEC)'

distclean-local:
	test ! -L mpi || rm -f mpi

.PHONY: bench
bench: all
	$(MAKE) -C bench bench
