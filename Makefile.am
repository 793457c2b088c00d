SUBDIRS = c scripts packaging bench tests
EXTRA_DIST = CHANGELOG.md LICENSE README.md docs faults

AM_DISTCHECK_CONFIGURE_FLAGS = CC='$(CC)' MPIEXEC='$(MPIEXEC)'

distclean-local:
	test ! -L mpi || rm -f mpi

OMB_VERSION = 5.9
omb_name = osu-micro-benchmarks-$(OMB_VERSION)

.PHONY: bench dist-omb install-runnable

# The tarball, under the name and top folder that harnesses expect of OMB's.
dist-omb:
	$(MAKE) dist-gzip distdir='$(omb_name)'

install-runnable: all
	$(SHELL) '$(srcdir)/packaging/install-runnable' . '$(DESTDIR)$(libexecdir)/osu-micro-benchmarks/mpi'

bench: all
	$(MAKE) -C bench bench
