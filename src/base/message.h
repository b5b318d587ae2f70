/* Lines for people, on standard error or in a log. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether it is no character, or one that acts on the text around it: a control, a line end, or a
 * bidirectional override or isolate. */
bool mpwc_is_unsafe(gunichar c);

/* Returns a copy that is safe on a terminal and stays on one line: control characters and bytes
 * that are not UTF-8 become \xNN. */
char *mpwc_escape(const char *text, size_t size);

/* Prints "mpwc: ", the escaped message and a line end on standard error. */
void mpwc_say(const char *format, ...) G_GNUC_PRINTF(1, 2);
