# make test        check, test-sanitized, test-cluster and lint
# make check       the unit and end-to-end tests alone
# make test-slow   gigabytes: a count past 2^32, 2 GiB sent by one rank, a 256 MiB word
# make fuzz        every parser; FUZZ holds libFuzzer's options
# make bench       BENCH="--help" says what it can time
#
# MPIRUN is the launcher that goes with MPICC. SWEEP=N or SWEEP=all deepens the fault sweep: see
# tests/e2e/test_sweep.py.

.PHONY: test check test-unit test-e2e test-sanitized test-cluster test-slow fuzz lint bench

SUBMAKE = $(MAKE) --no-print-directory -s $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc))
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
PYTEST = PYTHONDONTWRITEBYTECODE=1 MPWC_COMMAND='$(RUNNER) $(abspath $(PROGRAM))' \
	MPWC_FAULTS=$(abspath $(BUILD)/faults.so) $(PYTHON) -m pytest
# install-deps puts libparquet here, with pyarrow to write the tests' files.
ifneq ($(filter test-e2e lint tidy/%.cc,$(MAKECMDGOALS)),)
ARROW ?= $(if $(RUNNER),,$(wildcard $(HOME)/.cache/mpwc/pyarrow))
endif
SELECT ?= not slow
FUZZ ?= -max_total_time=60
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

LIBRARY_OBJECTS := $(filter-out %/main.o,$(OBJECTS))

$(BUILD)/unit: $(LIBRARY_OBJECTS) $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/unit/*.c))
	$(LINK) -lcunit -ljansson

$(BUILD)/fuzz: $(LIBRARY_OBJECTS) $(BUILD)/tests/fuzz/fuzz.o
	$(LINK) -ljansson -fsanitize=fuzzer

$(BUILD)/faults.so: tests/e2e/faults.c $(BUILD)/flags
	$(COMPILE) -U_FORTIFY_SOURCE -shared -fPIC -o $@ $< -ldl

$(BUILD)/mocks.so: tests/e2e/mocks.c $(BUILD)/flags
	$(COMPILE) -U_FORTIFY_SOURCE -shared -fPIC -o $@ $< -ldl $(shell $(PKG_CONFIG) --libs glib-2.0)

test:
	+@$(SUBMAKE) all $(BUILD)/unit $(BUILD)/faults.so
	+@for target in check test-sanitized test-cluster lint; do $(SUBMAKE) $$target || exit; done

check: test-unit
	+@$(SUBMAKE) test-e2e

test-unit: $(BUILD)/unit
	$(RUNNER) $(BUILD)/unit

test-e2e: $(PROGRAM) $(BUILD)/faults.so $(BUILD)/mocks.so
	$(PYTEST) tests/e2e -m '$(SELECT)'

test-slow:
	+@$(SUBMAKE) test-e2e SELECT=slow

# MPI's own leaks would drown any of ours, so only runs without it are checked for those.
test-sanitized:
	+@G_SLICE=always-malloc $(SUBMAKE) check BUILD=$(BUILD)/sanitized PROGRAM=$(BUILD)/sanitized/mpwc \
		CFLAGS='$(SANITIZE)' SELECT='not slow and not native' SWEEP=$(or $(SWEEP),brief) \
		MPIRUN='env ASAN_OPTIONS=detect_leaks=0 $(or $(MPIRUN),mpirun)'

# with-slurm exits with 125 if it cannot start a cluster. CI must not take that for a pass.
test-cluster: $(PROGRAM) $(BUILD)/faults.so
	@if tests/cluster/with-slurm true || test -n "$$CI"; then \
		tests/cluster/with-slurm env $(PYTEST) tests/cluster; \
	else \
		echo 'SKIPPED: the Slurm tests, as no test cluster can start here'; \
	fi

# No memory limit: a zstd or xz header may rightly ask for gigabytes, which stay untouched.
fuzz:
	+@$(SUBMAKE) $(BUILD)/fuzzing/fuzz BUILD=$(BUILD)/fuzzing CC=clang \
		CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link'
	tests/fuzz/seed-corpus $(BUILD)/fuzzing/corpus
	cd $(BUILD)/fuzzing && ./fuzz $(FUZZ) -max_len=2000 -verbosity=0 -rss_limit_mb=0 \
		-print_final_stats=1 corpus

C_FILES = $(wildcard src/*.c src/*/*.cc src/*/*.hh src/*/*.[ch] tests/*/*.[ch])
SCRIPTS = $(shell grep -rlE '^$(shell printf '\043')(!/bin/(ba)?sh| shellcheck shell)' .ci slurm src tests)
TIDY_FILES = $(SOURCES) $(wildcard tests/*/*.c)

lint: $(TIDY_FILES:%=tidy/%)
	clang-format --dry-run --Werror $(C_FILES)
	tests/check-results $(wildcard src/*.c src/*/*.[ch])
	tests/check-layers
	shellcheck $(SCRIPTS)
	+@$(SUBMAKE) all BUILD=$(BUILD)/strict PROGRAM=$(BUILD)/strict/mpwc WARNINGS='$(WARNINGS) $(STRICT)' \
		ARROW='$(ARROW)'

tidy/%.c: FORCE
	clang-tidy --quiet $*.c -- $(DEFINES) $(ISA_$(*F)) $(call system_headers,mpi-c) 2>&1 | \
		{ ! grep -v 'warnings\? generated'; }

bench:
	@tests/install-deps bench
	+@$(SUBMAKE) all
	$(ANYWHERE) $(PYTHON) -B tests/bench/bench.py $(BENCH)
