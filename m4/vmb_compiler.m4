# Sets VMB_CFLAGS: C11, and with --enable-developer strict warnings as errors.
AC_DEFUN([VMB_COMPILER_FLAGS], [
  AC_ARG_ENABLE([developer],
    [AS_HELP_STRING([--enable-developer], [treat strict compiler warnings as errors])])
  AC_MSG_CHECKING([whether $CC needs -std=gnu11])
  AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#if __STDC_VERSION__ < 201112L
#error older than C11
#endif]])], [VMB_CFLAGS=; AC_MSG_RESULT([no])], [VMB_CFLAGS=-std=gnu11; AC_MSG_RESULT([yes])])
  AS_IF([test "x$enable_developer" = xyes],
    [VMB_CFLAGS="$VMB_CFLAGS -Wall -Wextra -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes -Werror"])
  AC_SUBST([VMB_CFLAGS])
])
