include $(top_srcdir)/c/programs.am

LDADD = $(VMB_LIBRARY) -lcmocka
TESTS = $(check_PROGRAMS)
noinst_HEADERS = unit.h

check_PROGRAMS =
check_PROGRAMS += test_pair_file test_shape
check_PROGRAMS += test_available test_options test_patterns test_reductions test_regions
check_PROGRAMS += test_sizes test_statistics
