# make            build ./mpwc
# make example    count data/ on 4 ranks
# make test       run the tests; tests/tests.mk has more targets
# make parquet    add Parquet support, with Arrow from conda-forge if pkg-config knows of none
# make install    honours PREFIX and DESTDIR; so does make uninstall
# make dist       a source tarball
#
# MPICC is the site's MPI wrapper. CC, if set, is the compiler that the wrapper runs.
# CFLAGS, CPPFLAGS, LDFLAGS and LDLIBS are the user's. WITHOUT="zstd xz" leaves codecs out.

VERSION := 2.0.0
PREFIX ?= /usr/local
TARBALL ?= mpwc-$(VERSION).tar.gz
BUILD ?= build
PROGRAM ?= mpwc
MPICC ?= mpicc
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O3 -g
# conda's pkg-config would look for the libraries there.
unexport PREFIX

COMPILER := $(MPICC)
ifneq ($(filter mpi%,$(notdir $(firstword $(CC)))),)
COMPILER := $(CC)
else ifneq ($(origin CC),default)
COMPILER := env OMPI_CC='$(CC)' MPICH_CC='$(CC)' $(MPICC)
endif

# A codec is built in if its header is there: $(call codec,NAME,HEADER,MACRO,LIBRARY).
codec = $(if $(filter $1,$(WITHOUT)),,$(shell $(COMPILER) $(CPPFLAGS) $(CFLAGS) -E -include $2 \
	-x c /dev/null >/dev/null 2>&1 && echo -DHAVE_$3 -l$4))
CODECS := $(call codec,gzip,isa-l/igzip_lib.h,ISAL,isal) $(call codec,zstd,zstd.h,ZSTD,zstd) \
	$(call codec,bzip2,bzlib.h,BZIP2,bz2) $(call codec,xz,lzma.h,LZMA,lzma)

PACKAGES := glib-2.0 libpcre2-8 icu-uc
# Loaded only when a job needs it.
LOADED := libarchive
system_headers = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $1 2>/dev/null))
DEFINES := -std=c11 -D_GNU_SOURCE -DMPWC_VERSION='"$(VERSION)"' -Isrc \
	$(call system_headers,$(PACKAGES) $(LOADED)) $(filter -D%,$(CODECS))
LIBRARIES := -pthread -Wl,--as-needed -ldl -lm -lrt $(shell $(PKG_CONFIG) --libs $(PACKAGES) 2>/dev/null) \
	$(filter -l%,$(CODECS))
WARNINGS := -Wall -Wextra -Wno-missing-field-initializers
STRICT := -Werror -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wformat=2 -Wundef -Wvla -Wwrite-strings -Wcast-align

# Only a kernel's own file gets its instruction set, so one binary runs on every node.
MACHINE := $(firstword $(subst -, ,$(shell $(COMPILER) -dumpmachine 2>/dev/null)))
KERNELS_x86_64 := avx2 avx512
KERNELS_aarch64 := neon
ISA_avx2 := -mavx2 -mbmi -mbmi2 -mpopcnt -maes
ISA_avx512 := $(ISA_avx2) -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vbmi -mavx512vbmi2 -mvaes
SOURCES := $(filter-out src/kernel/%,$(wildcard src/*.c src/*/*.c)) \
	$(patsubst %,src/kernel/%.c,kernel portable $(KERNELS_$(MACHINE)))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
COMPILE = $(COMPILER) $(DEFINES) $(CPPFLAGS) $(WARNINGS) $(CFLAGS)
LINK = $(COMPILER) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(LIBRARIES) $(LDLIBS)

.PHONY: all example install uninstall dist clean FORCE
.DELETE_ON_ERROR:

all: $(PROGRAM)

$(PROGRAM): $(OBJECTS)
	$(LINK)

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE) $(ISA_$(*F)) -MMD -MP -c -o $@ $<

# Changes when the flags do, so that everything is rebuilt.
$(BUILD)/flags: FORCE
	@test -n '$(MACHINE)' && $(PKG_CONFIG) --exists $(PACKAGES) $(LOADED) || { \
		echo 'mpwc needs $(MPICC), GLib, PCRE2, ICU and libarchive: run "tests/install-deps build", or see docs/install.md' >&2; exit 1; }
	@mkdir -p $(@D)
	@flags='$(subst ',,$(COMPILE) $(LDFLAGS) $(LIBRARIES) $(LDLIBS))'; \
		test "$$flags" = "$$(cat $@ 2>/dev/null)" || printf '%s\n' "$$flags" >$@

# For Open MPI 4 and 5: allow root, and more ranks than cores.
ANYWHERE := OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 \
	OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe

example: $(PROGRAM)
	$(ANYWHERE) mpirun -np 4 ./$(PROGRAM) --overwrite data output
	head -n 3 output/part-r-*

$(BUILD)/mpwc.1: docs/options.md docs/manpage.awk FORCE
	@mkdir -p $(@D)
	awk -v version=$(VERSION) -v prefix='$(PREFIX)' -f docs/manpage.awk $< >$@

DOCS := $(wildcard docs/*.md docs/*.svg docs/*.yml)
INSTALLED := bin/mpwc share/man/man1/mpwc.1 share/bash-completion/completions/mpwc \
	$(patsubst slurm/%,share/mpwc/slurm/%,$(wildcard slurm/*)) \
	$(addprefix share/doc/mpwc/,README.md CHANGELOG.md $(DOCS))
TO = $(DESTDIR)$(PREFIX)

install: $(PROGRAM) $(BUILD)/mpwc.1
	install -D -m 755 $(PROGRAM) "$(TO)/bin/mpwc"
	install -D -m 644 $(BUILD)/mpwc.1 "$(TO)/share/man/man1/mpwc.1"
	install -D -m 644 src/cli/completion.bash "$(TO)/share/bash-completion/completions/mpwc"
	install -D -m 644 -t "$(TO)/share/doc/mpwc" README.md CHANGELOG.md
	install -D -m 644 -t "$(TO)/share/doc/mpwc/docs" $(DOCS)
	install -D -m 755 -t "$(TO)/share/mpwc/slurm" slurm/*
	sed -i "s|installed=''|installed='$(PREFIX)/bin/mpwc'|" "$(TO)/share/mpwc/slurm/wordcount.sbatch"

uninstall:
	for file in $(INSTALLED); do rm -f "$(TO)/$$file"; done
	-rmdir "$(TO)/share/mpwc/slurm" "$(TO)/share/mpwc" "$(TO)/share/doc/mpwc/docs" "$(TO)/share/doc/mpwc"

dist:
	tar -czf $(TARBALL) --transform 's,^,mpwc-$(VERSION)/,' --owner=0 --group=0 \
		--sort=name --exclude=__pycache__ Makefile *.md .ci .clang-* data docs slurm src tests

clean:
	rm -rf $(BUILD) $(PROGRAM)

include tests/tests.mk src/parquet/rules.mk
-include $(OBJECTS:.o=.d) $(wildcard $(BUILD)/tests/*/*.d)
