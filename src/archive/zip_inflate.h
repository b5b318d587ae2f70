/* A zip's deflated members, through ISA-L, which takes a fraction of libarchive's time. */
#pragma once

#include "archive/zip_directory.h"

/* Sets *member to a stream of the record's unpacked bytes, which are checked against its checksum
 * and size. Leaves it alone if the member is for libarchive to read, or to find fault with. The
 * stream borrows the directory's file, and moves it on by what it reads. */
MPWC_CHECKED bool mpwc_zip_inflate(const MpwcZipDirectory *directory, const MpwcZipRecord *record,
                                   const MpwcWalkConfig *config, MpwcStream **member,
                                   GError **error);
