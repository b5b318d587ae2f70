/* A zip's central directory, one record at a time (PKWARE's APPNOTE, 4.3.12 to 4.3.16). libarchive
 * would hold all of it in memory on every rank, and can start only at the first member. */
#pragma once

#include "archive/container.h"

/* What a member takes up at the least, besides its data. */
#define MPWC_ZIP_HEADER_BYTES 30
#define MPWC_ZIP_DEFLATED     8

typedef struct {
    const MpwcStream *file;
    uint64_t origin;     /* what the zip's offsets count from; a program may come before it */
    uint64_t begin, end; /* of the records in the file */
    uint64_t records;    /* as stated; without zip64, some writers let it wrap at 2^16 */
    uint64_t next;       /* where the next record starts; may be set to that of any */

    MpwcBuffer window;
    uint64_t window_at;
    GString *name;
} MpwcZipDirectory;

/* Fills a zeroed directory, which is to be cleared even if this fails. */
MPWC_CHECKED bool mpwc_zip_directory_open(MpwcZipDirectory *directory, const MpwcStream *file,
                                          uint64_t size, GError **error);
void mpwc_zip_directory_clear(MpwcZipDirectory *directory);

/* Good until the next is read. */
typedef struct {
    MpwcMember member; /* without its place */
    uint64_t stored;   /* the size of its data */
    uint64_t header;   /* where it starts, from the origin */
    uint32_t crc;
    MpwcBytes bytes;
} MpwcZipRecord;

/* Only while `next` is before `end`. */
MPWC_CHECKED bool mpwc_zip_directory_next(MpwcZipDirectory *directory, MpwcZipRecord *record,
                                          GError **error);

/* Sets *at to where a member's data starts in the file, if its record and its header both say that
 * it is deflated, and it lies before the directory. An empty member may say so and have no data. */
MPWC_CHECKED bool mpwc_zip_find_deflated(const MpwcZipDirectory *directory,
                                         const MpwcZipRecord *record, uint64_t *at, GError **error);

/* Makes `tail` what would follow the members' data in a zip that listed only this record. */
void mpwc_zip_directory_single(const MpwcZipDirectory *directory, const MpwcZipRecord *record,
                               MpwcBuffer *tail);
