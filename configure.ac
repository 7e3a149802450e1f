AC_PREREQ([2.69])
AC_INIT([Proportio], [0.1.0], [], [proportio])
AC_CONFIG_SRCDIR([runtime/base/error.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.15 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_AWK
PKG_PROG_PKG_CONFIG

AC_ARG_VAR([FLEX], [the flex scanner generator])
AC_ARG_VAR([BISON], [the bison parser generator, 3.6 or later])
AC_PATH_PROG([FLEX], [flex])
AC_PATH_PROG([BISON], [bison])
AS_IF([test -z "$FLEX" || test -z "$BISON"],
      [AC_MSG_ERROR([flex and bison are needed; ./bootstrap installs them])])

PKG_CHECK_MODULES([DEPS], [glib-2.0 >= 2.68 gmp mpfr gsl nlopt libzip])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [],
                  [AC_MSG_WARN([cmocka is missing, so `make check' will not build])])
AC_DEFUN([NEED_LIBRARY],
         [AC_SEARCH_LIBS([$1], [$2], [],
                         [AC_MSG_ERROR([lib$2 is needed; ./bootstrap installs it])])])
NEED_LIBRARY([exp], [m])
NEED_LIBRARY([csv_init], [csv])
NEED_LIBRARY([rl_completion_matches], [readline])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make every warning an error])])
WARNING_CFLAGS='-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wvla'
AS_IF([test "x$enable_werror" = xyes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AC_ARG_ENABLE([sanitizers],
              [AS_HELP_STRING([--enable-sanitizers@<:@=LIST@:>@],
                              [build with -fsanitize=LIST (address,undefined)])])
AS_CASE([$enable_sanitizers],
        [''|no], [],
        [yes], [SANITIZER_FLAGS='-fsanitize=address,undefined -fno-sanitize-recover=all'],
        [SANITIZER_FLAGS="-fsanitize=$enable_sanitizers -fno-sanitize-recover=all"])
AC_SUBST([SANITIZER_FLAGS])

AC_ARG_ENABLE([fuzzers],
              [AS_HELP_STRING([--enable-fuzzers], [build the libFuzzer targets (needs CC=clang)])])
# Clang counts NULL + 0, which is how an empty GArray starts, as a pointer overflow.
AS_IF([test "x$enable_fuzzers" = xyes],
      [SANITIZER_FLAGS="$SANITIZER_FLAGS -fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow"])
AM_CONDITIONAL([FUZZERS], [test "x$enable_fuzzers" = xyes])

# Link-time optimisation inlines the values' accessors into the builtins. The objects keep their
# machine code too, so that the test programs link quickly without it.
AC_MSG_CHECKING([for link-time optimisation])
LTO_FLAGS='-flto=auto -ffat-lto-objects'
plain_CFLAGS=$CFLAGS
CFLAGS="$CFLAGS -Werror $LTO_FLAGS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([#ifdef __clang__
#error Its archives would need another ar.
#endif])], [], [LTO_FLAGS=])
CFLAGS=$plain_CFLAGS
AS_IF([test -n "$SANITIZER_FLAGS"], [LTO_FLAGS=])
AC_MSG_RESULT([${LTO_FLAGS:-no}])
AC_SUBST([LTO_FLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
