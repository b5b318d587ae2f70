/* The calls of libarchive that mpwc uses. It is loaded when the first archive is met: with the
 * libraries that it needs, it would slow the start of every job. */
#pragma once

#include "base/error.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>

#define MPWC_LIBARCHIVE_CALLS(X)                                                                   \
    X(entry_filetype)                                                                              \
    X(entry_hardlink)                                                                              \
    X(entry_is_encrypted)                                                                          \
    X(entry_pathname)                                                                              \
    X(entry_size)                                                                                  \
    X(error_string)                                                                                \
    X(filter_bytes)                                                                                \
    X(read_data_block)                                                                             \
    X(read_data_skip)                                                                              \
    X(read_free)                                                                                   \
    X(read_new)                                                                                    \
    X(read_next_header)                                                                            \
    X(read_open2)                                                                                  \
    X(read_set_options)                                                                            \
    X(read_set_seek_callback)                                                                      \
    X(read_support_format_7zip)                                                                    \
    X(read_support_format_tar)                                                                     \
    X(read_support_format_zip_seekable)

typedef struct {
#define MPWC_DECLARE_CALL(name) __typeof__(archive_##name) *(name);
    MPWC_LIBARCHIVE_CALLS(MPWC_DECLARE_CALL)
#undef MPWC_DECLARE_CALL
    locale_t utf8; /* it converts names to the thread's locale */
} MpwcLibarchive;

/* From any thread. */
MPWC_CHECKED const MpwcLibarchive *mpwc_libarchive(GError **error);
