/* Lines for people, on standard error or in a log. The caller frees each string. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Whether it is no character, or one that acts on the text around it: a control, a line end, or a
 * bidirectional override or isolate. */
bool mpwc_is_unsafe(gunichar c);

/* Returns a copy that is safe on a terminal and stays on one line: control characters and bytes
 * that are not UTF-8 become \xNN. */
char *mpwc_escape(const char *text, size_t size);

/* Prints "mpwc: ", the escaped message and a line end on standard error. */
void mpwc_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Keeps a line for later, in an array that owns its strings. */
void mpwc_add_note(GPtrArray *notes, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Such as "1.30 GB" or "12.4 M words". */
char *mpwc_format_amount(double amount, const char *unit);

/* Such as "1,024". */
char *mpwc_format_number(uint64_t number);

/* Such as "1 file" or "1,024 files". */
char *mpwc_format_count(uint64_t n, const char *noun);

/* The words, up to a NULL, as one safe line from which bash would get exactly these. */
char *mpwc_format_command(char *const *words);
