if HAVE_TEST_TOOLS
SUBDIRS = unit faults programs vmb gpu
else
check-local:
	@echo 'make check needs cmocka, bats, jq and mpiexec; see what configure found.' >&2; exit 1
endif

EXTRA_DIST = cluster
