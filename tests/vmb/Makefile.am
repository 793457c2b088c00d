# The slowest first, so that a parallel run does not end on one of them.
TESTS = test_fault_programs.py test_tune.py test_programs.py test_combinations.py
TESTS += test_alternation.py test_bundle.py test_check.py test_compare.py test_confirm.py
TESTS += test_digest.py test_early_ends.py test_judgements.py test_links.py test_omb_logs.py
TESTS += test_progress.py test_report.py test_setups.py test_sharing.py test_soak.py
TESTS += test_known_faults.py test_supervision.py test_sweep.py
TESTS += test_growth.py test_layers.py
TESTS += test_evidence.py test_identity.py test_resuming.py test_secrets.py test_user_files.py
TEST_EXTENSIONS = .py
PY_LOG_COMPILER = $(srcdir)/run-test
AM_TESTS_ENVIRONMENT = export VMB_BUILD='$(abs_top_builddir)' MPIEXEC='$(MPIEXEC)' MPICC='$(CC)';

EXTRA_DIST = $(TESTS) fake_program.py run-test support.py
