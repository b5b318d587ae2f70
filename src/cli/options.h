/* The command line, parsed and checked. Constant once parsed; the same on every rank. */
#pragma once

#include "base/fields.h"
#include "codec/codec.h"
#include "plan/listing.h"
#include "result/format.h"
#include "stream/file.h"
#include "words/rules.h"

#define MPWC_MEMORY_LEAST (32 * MPWC_MIB)

typedef enum {
    MPWC_SORT_PARTS, /* Hadoop's: by hash to a part, and by word within it */
    MPWC_SORT_WORD,
    MPWC_SORT_COUNT,
} MpwcSort;

typedef enum {
    MPWC_PROGRESS_AUTO,
    MPWC_PROGRESS_BAR,
    MPWC_PROGRESS_LINES,
    MPWC_PROGRESS_NONE,
} MpwcProgressStyle;

typedef enum {
    MPWC_GROUP_BY_NOTHING,
    MPWC_GROUP_BY_FILE,
    MPWC_GROUP_BY_DIRECTORY,
    MPWC_GROUP_BY_FIELD, /* fields.group */
} MpwcBy;

/* Strings that are const point into argv or `strings`. A number that is 0 was not given. */
typedef struct {
    char **command; /* a copy of argv */
    GPtrArray *inputs;
    char *output; /* NULL for standard output */

    MpwcWordRules rules;
    const char *skip, *stopwords, *only, *delimiters;

    GPtrArray *files_from;
    MpwcSelection selection;
    MpwcFields fields;
    const char *encoding;
    bool keeps_invalid;  /* --invalid-utf8 keep was given */
    bool implies_repair; /* rules.repair is set only because the format needs it */
    bool keep_going;
    MpwcIo io;

    MpwcBy by;
    uint64_t reducers, top, min_count;
    MpwcSort sort;
    const MpwcRowFormat *format;
    const char *separator;
    const MpwcCodec *codec;
    bool overwrite, single_file;

    uint64_t memory;
    const char *temp_dir, *stats, *report;
    MpwcProgressStyle progress;
    bool quiet, list, help, version;

    GPtrArray *definitions;        /* each -D as given; the fields above show their effect */
    GPtrArray *ignored_properties; /* -D names that only tune Hadoop's engine */
    GStringChunk *strings;
} MpwcOptions;

static inline bool mpwc_options_want_notes(const MpwcOptions *options)
{
    return !options->quiet || options->report != NULL;
}

/* The K of a --top that holds over all the counts, or 0. */
static inline uint64_t mpwc_overall_top(const MpwcOptions *options)
{
    return options->by == MPWC_GROUP_BY_NOTHING ? options->top : 0;
}

/* Errors are MPWC_ERROR_USAGE, but for an OUTPUT that cannot be used. */
MPWC_CHECKED MpwcOptions *mpwc_options_parse(int argc, char *const *argv, GError **error);
void mpwc_options_free(MpwcOptions *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcOptions, mpwc_options_free)

/* Each returns a new array of names that last as long as the options. The lists are the files of
 * --files-from, --skip, --stopwords and --only. The job reads the INPUTs, and then those. */
GPtrArray *mpwc_options_lists(const MpwcOptions *options);
GPtrArray *mpwc_options_reads(const MpwcOptions *options);
