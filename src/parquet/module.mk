# Adds Parquet support to the mpwc that this directory belongs to: run `make` here.
#
# It takes a C++20 compiler, and Arrow's libparquet from the first of these:
#   pkg-config   if that knows it
#   ARROW        the prefix of a conda environment that has it
#   conda-forge  installed under ./arrow by CONDA, which is micromamba, mamba or conda

CONDA ?= $(or $(MAMBA_EXE),$(CONDA_EXE),micromamba)
PKG_CONFIG ?= pkg-config
CXXFLAGS ?= -O2
# conda's pkg-config would look for Arrow there.
unexport PREFIX

.PHONY: all tidy
.DELETE_ON_ERROR:

all: module.so

ifeq ($(shell $(PKG_CONFIG) --exists parquet 2>/dev/null && echo known),known)
HEADERS := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags parquet))
LIBRARIES := $(shell $(PKG_CONFIG) --libs parquet) \
	-Wl,-rpath,$(shell $(PKG_CONFIG) --variable=libdir parquet)
else
HEADERS := -isystem arrow/include
LIBRARIES := -Larrow/lib -lparquet -larrow -Wl,-rpath,'$$ORIGIN/arrow/lib'
module.so tidy: arrow/include/parquet/api/reader.h | libstdc++.so.6 libgcc_s.so.1
endif

module.so: module.cc module.h page_pool.hh
	$(CXX) -std=c++20 $(HEADERS) $(CXXFLAGS) -shared -fPIC -o $@.new $< $(LIBRARIES)
	mv $@.new $@

arrow/include/parquet/api/reader.h:
	rm -rf arrow
ifdef ARROW
	ln -s '$(ARROW)' arrow
else
	@command -v '$(CONDA)' >/dev/null || { \
		echo 'Arrow comes from conda-forge: install micromamba, mamba or conda, and try again' >&2; exit 1; }
	'$(CONDA)' create -q -y -p "$$PWD/arrow" --override-channels -c conda-forge libparquet
endif

# A process has one C++ runtime, which ICU loads long before Arrow is wanted. So mpwc looks here for
# it first, and finds conda-forge's, which is new enough for both.
libstdc++.so.6 libgcc_s.so.1: | arrow/include/parquet/api/reader.h
	ln -sf arrow/lib/$@ $@

tidy:
	clang-tidy --quiet $(TIDY_FLAGS) module.cc -- -std=c++20 $(HEADERS)
