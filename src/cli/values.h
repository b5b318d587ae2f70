/* Parsing the values of options. Errors are MPWC_ERROR_USAGE, and do not name the option. */
#pragma once

#include "base/text.h"

MPWC_CHECKED bool mpwc_parse_number(const char *text, uint64_t least, uint64_t most,
                                    uint64_t *number, GError **error);

/* A number of bytes with K, M, G or T, all powers of 1024. */
MPWC_CHECKED bool mpwc_parse_size(const char *text, uint64_t *size, GError **error);

/* These take a list of choices such as "word|count". */
void mpwc_append_choice(GString *choices, const char *name);
bool mpwc_fail_choice(const char *text, const char *choices, GError **error);

/* The bytes that text with C escapes stands for, which may include NUL. */
MPWC_CHECKED GString *mpwc_parse_escapes(const char *text, GError **error);

/* Adds ASCII characters, which may be written as C escapes, to the set. */
MPWC_CHECKED bool mpwc_parse_characters(const char *text, MpwcCharSet *set, GError **error);
