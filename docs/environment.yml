# Everything that building and running mpwc needs, for users without root: see install.md.
name: mpwc
channels: [conda-forge]
dependencies:
  - c-compiler
  - cxx-compiler
  - make
  - pkg-config
  - openmpi
  - glib
  - icu
  - pcre2
  - xxhash
  - isa-l
  - zstd
  - bzip2
  - xz
  - libarchive
  - libparquet
  - expat # pkg-config follows GLib's own dependencies
  - zlib
