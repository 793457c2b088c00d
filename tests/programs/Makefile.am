TEST_EXTENSIONS = .bats
BATS_LOG_COMPILER = $(BATS)
AM_TESTS_ENVIRONMENT = export BUILD='$(abs_top_builddir)' SOURCE='$(abs_top_srcdir)' MPIEXEC='$(MPIEXEC)';

TESTS =
TESTS += command_line.bats
TESTS += pt2pt.bats startup.bats derived.bats

EXTRA_DIST = $(TESTS) expected-failures.json helpers.bash unexpected.jq
