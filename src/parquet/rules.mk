# The Parquet module has a directory and a makefile of its own (module.mk), both in the build and
# when it is installed, so that one command can add it to either.

.PHONY: parquet install-parquet uninstall-parquet

PARQUET := $(BUILD)/parquet
PARQUET_SOURCES := module.cc module.h page_pool.hh
PARQUET_KIT := $(addprefix $(PARQUET)/,Makefile $(PARQUET_SOURCES))
PARQUET_MAKE = $(MAKE) --no-print-directory -s -C $(PARQUET) $(if $(ARROW),ARROW='$(ARROW)')

# The two places, as seen from the program.
PARQUET_BUILT := $(shell realpath -m --relative-to=$(dir $(PROGRAM)) $(PARQUET))
PARQUET_INSTALLED := ../lib/mpwc

$(BUILD)/src/parquet/loader.o tidy/src/parquet/loader.c: private DEFINES += \
	-DMPWC_PARQUET_BUILT='"$(PARQUET_BUILT)"' -DMPWC_PARQUET_INSTALLED='"$(PARQUET_INSTALLED)"'

# Naming the C++ runtime makes the loader look for it in those places: module.mk says why.
$(PROGRAM): private LIBRARIES := -Wl,--no-as-needed -l:libstdc++.so.6 $(LIBRARIES) -ldl \
	-Wl,-rpath,'$$ORIGIN/$(PARQUET_BUILT):$$ORIGIN/$(PARQUET_INSTALLED)'
$(PROGRAM): | $(PARQUET_KIT)
$(BUILD)/unit $(BUILD)/fuzz: private LIBRARIES += -ldl

$(PARQUET)/Makefile: src/parquet/module.mk
	install -D -m 644 $< $@

$(PARQUET_SOURCES:%=$(PARQUET)/%): $(PARQUET)/%: src/parquet/%
	install -D -m 644 $< $@

parquet: $(PARQUET_KIT)
	+$(PARQUET_MAKE) CXXFLAGS='$(filter-out %-prototypes,$(WARNINGS)) $(or $(CXXFLAGS),$(CFLAGS))'

tidy/src/parquet/module.cc: $(PARQUET_KIT) FORCE
	+$(PARQUET_MAKE) tidy TIDY_FLAGS=--config-file=$(CURDIR)/.clang-tidy 2>&1 | \
		{ ! grep -v 'warnings\? generated'; }

# Nothing is downloaded unasked: the module is built where Arrow is at hand.
HAS_ARROW := $(wildcard $(ARROW) $(PARQUET)/arrow/include)$(shell $(PKG_CONFIG) --modversion parquet 2>/dev/null)
all install-parquet test-e2e: $(if $(HAS_ARROW),parquet)
lint: $(if $(HAS_ARROW),tidy/src/parquet/module.cc)

install: install-parquet
install-parquet: $(PARQUET_KIT)
	install -D -m 644 -t "$(TO)/lib/mpwc" $(PARQUET_KIT)
ifneq ($(HAS_ARROW),)
	if test -d $(PARQUET)/arrow; then \
		mkdir -p "$(TO)/lib/mpwc/arrow/lib" && \
		cp -P --remove-destination $(PARQUET)/arrow/lib/*.so* "$(TO)/lib/mpwc/arrow/lib" && \
		cp -P --remove-destination $(PARQUET)/lib*.so.* "$(TO)/lib/mpwc"; \
	fi
	install -m 755 $(PARQUET)/module.so "$(TO)/lib/mpwc"
endif

uninstall: uninstall-parquet
uninstall-parquet:
	rm -rf "$(TO)/lib/mpwc"
