# One non-recursive build. Each subject lists its files in a local.am.

AM_CPPFLAGS = -I$(srcdir) -I$(srcdir)/runtime -D_DEFAULT_SOURCE -D_DARWIN_C_SOURCE \
	$(patsubst -I%,-isystem %,$(DEPS_CFLAGS) $(CMOCKA_CFLAGS))
AM_CFLAGS = -std=gnu11 -pthread -ffp-contract=off $(WARNING_CFLAGS) $(SANITIZER_FLAGS) $(LTO_FLAGS)
AM_LDFLAGS = -pthread -fno-lto $(SANITIZER_FLAGS)
ARFLAGS = cr

# A layer links with the layers below it alone, so a wrong-way dependency fails to build.
noinst_LIBRARIES = libbase.a liblexicon.a libot.a libmodels.a libformats.a librender.a \
	libinterp.a libbuiltins.a
BASE_LAYER = libbase.a
LEXICON_LAYER = liblexicon.a $(BASE_LAYER)
OT_LAYER = libot.a $(LEXICON_LAYER)
MODELS_LAYER = libmodels.a $(LEXICON_LAYER)
FORMATS_LAYER = libformats.a $(OT_LAYER)
RENDER_LAYER = librender.a $(BASE_LAYER)
INTERP_LAYER = libinterp.a $(BASE_LAYER)
BUILTINS_LAYER = libbuiltins.a libinterp.a libmodels.a $(FORMATS_LAYER)
LIBS += $(DEPS_LIBS)

libbase_a_SOURCES =
liblexicon_a_SOURCES =
libot_a_SOURCES =
libmodels_a_SOURCES =
libformats_a_SOURCES =
librender_a_SOURCES =
libinterp_a_SOURCES =
libbuiltins_a_SOURCES =
bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
BENCH_TOOLS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = bootstrap stdlib $(DOCUMENTS)

include runtime/base/local.am
include runtime/lexicon/local.am
include runtime/lexicon/segments/local.am
include runtime/ot/local.am
include runtime/ot/analysis/local.am
include runtime/ot/weighted/local.am
include runtime/models/local.am
include runtime/models/mgl/local.am
include runtime/formats/local.am
include runtime/render/local.am
include runtime/interp/local.am
include runtime/builtins/local.am
include runtime/cli/local.am
include tests/local.am

.PHONY: print-cppflags
print-cppflags:
	@echo $(AM_CPPFLAGS) $(CPPFLAGS)

dist_man_MANS = doc/proportio.1
DOCUMENTS = README.md CHANGELOG.md COPYING doc editors examples

install-data-local:
	$(MKDIR_P) "$(DESTDIR)$(docdir)"
	cd $(srcdir) && cp -R $(DOCUMENTS) "$(DESTDIR)$(docdir)"
	chmod -R u+w,a+rX "$(DESTDIR)$(docdir)"

uninstall-local:
	for each in $(DOCUMENTS); do rm -rf "$(DESTDIR)$(docdir)/$$each"; done
