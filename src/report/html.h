/* The pieces that a report's sections are written with. Each appends to `html`. */
#pragma once

#include "base/bytes.h"

/* Any bytes, as text that cannot act on the page: markup is escaped, the direction is isolated, and
 * whatever is invisible or not UTF-8 is shown by its number. An ellipsis stands for all past `most`
 * characters. */
void mpwc_html_text(GString *html, MpwcBytes text, size_t most);
void mpwc_html_string(GString *html, const char *text);

/* With commas between the thousands. */
void mpwc_html_number(GString *html, uint64_t number);

/* A share of 0 to 1, in per cent, to two or three digits. */
void mpwc_html_share(GString *html, double share);

extern const char mpwc_html_style[];
