/* The hidden file in a result that says how many parts and lines it has, and what its counts mean.
 */
#pragma once

#include "base/key.h"

/* Format 1 is a directory without a manifest. */
#define MPWC_FORMAT 2

#define MPWC_MANIFEST_LIMIT (64 * MPWC_KIB)

/* What a count is a number of. */
typedef enum {
    MPWC_COUNTS_UNKNOWN, /* merged from results without a manifest */
    MPWC_COUNTS_OCCURRENCES,
    MPWC_COUNTS_LINES, /* or records: --once-per line */
    MPWC_COUNTS_FILES,
    MPWC_COUNTS_KINDS,
} MpwcCountKind;

/* The options that make one word of several. */
typedef enum {
    MPWC_FOLD_CASE,
    MPWC_FOLD_UNICODE,
    MPWC_FOLD_INVALID,
    MPWC_FOLDS,
} MpwcFold;

/* The options that a manifest names only if they were given. */
typedef enum {
    MPWC_SETTING_BY, /* "file", "dir", or "./" and a field */
    MPWC_SETTING_LINES,
    MPWC_SETTING_LEAST_NGRAM,
    MPWC_SETTING_SPAN,
    MPWC_SETTING_MARKERS,
    MPWC_SETTING_LOCALE,
    MPWC_SETTING_ONLY,      /* the list's SHA-256 */
    MPWC_SETTING_SEPARATOR, /* unless it is a tab; as valid UTF-8 */
    MPWC_SETTING_ROWS,      /* the --format, unless it is tsv */
    MPWC_SETTINGS,
} MpwcSetting;

/* The value of a setting on which the inputs of a merge differed. */
#define MPWC_MIXED "mixed"

typedef struct {
    uint64_t parts;
    uint64_t lines; /* with a count, in all the parts */
    MpwcCountKind counts;
    uint64_t ngram;          /* 0 if unknown or mixed */
    bool folded[MPWC_FOLDS]; /* whether every word has been through that option */
    uint64_t top, min_count; /* 0 and 1 if nothing was cut */
    /* As text from g_intern_string(), so that equal values are equal pointers; or NULL. */
    const char *settings[MPWC_SETTINGS];
} MpwcManifest;

MpwcKeyShape mpwc_manifest_keys(const MpwcManifest *manifest);
/* Whether its counts are those of --once-per. */
bool mpwc_manifest_counts_documents(const MpwcManifest *manifest);

/* The file's text. */
char *mpwc_manifest_format(const MpwcManifest *manifest);

/* Reads that of a directory. Fails if it is missing, damaged, or of a later format. */
MPWC_CHECKED bool mpwc_manifest_read(const char *directory, MpwcManifest *manifest, GError **error);
/* The same, from the file's text. */
MPWC_CHECKED bool mpwc_manifest_parse(const char *directory, const char *text,
                                      MpwcManifest *manifest, GError **error);

/* In the manifest's words, such as "occurrences". */
const char *mpwc_count_kind_name(MpwcCountKind kind);
