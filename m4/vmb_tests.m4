# Only `make check` needs these.
AC_DEFUN([VMB_TEST_TOOLS], [
  AC_ARG_VAR([MPIEXEC], [the launcher that make check uses])
  AS_CASE([$CC], [*mpicc*],
    [vmb_launcher=`echo "$CC" | sed 's/ .*//; s/\(.*\)mpicc/\1mpiexec/'`
     AS_IF([test -z "$MPIEXEC" && command -v "$vmb_launcher" >/dev/null], [MPIEXEC=$vmb_launcher])])
  AC_CHECK_PROGS([MPIEXEC], [mpiexec mpirun])
  AC_CHECK_PROGS([BATS], [bats])
  AC_CHECK_PROGS([JQ], [jq])
  AC_CHECK_LIB([cmocka], [_cmocka_run_group_tests], [vmb_have_cmocka=yes], [vmb_have_cmocka=no])
  AM_CONDITIONAL([HAVE_TEST_TOOLS],
    [test "$vmb_have_cmocka" = yes && test -n "$BATS" && test -n "$JQ" && test -n "$MPIEXEC"])
])
