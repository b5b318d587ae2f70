/* Formats that hold text which mpwc cannot get at, so that their bytes would count as junk. Images
 * and programs are not among them: they hide no text, and source trees are full of them. */
#pragma once

#include "base/bytes.h"
#include "base/error.h"

#define MPWC_OFFICE_DOCUMENT "an office document (.docx, .xlsx, .odt or .epub)"

/* Each says what the file is, in words that can follow "it is", or returns NULL. `head` is the
 * start of the file. `suffix` has its dot, and any letter case. */
const char *mpwc_foreign_of_content(MpwcBytes head);
const char *mpwc_foreign_of_suffix(const char *suffix, MpwcBytes head);
/* For what a compressed file holds. Its suffix proves less: a.lz4.gz may be text, packed anew. */
const char *mpwc_foreign_of_inner_suffix(const char *suffix, MpwcBytes head);

/* Refuses a file that is `what`, and returns false. */
bool mpwc_fail_foreign(const char *what, GError **error);
