/* Every option, once: the parser and --help both come from this table. */
#pragma once

#include <stddef.h>

typedef enum {
    /* Those with a short form are its letter. */
    MPWC_OPT_DEFINE = 'D',
    MPWC_OPT_MEMORY = 'S',
    MPWC_OPT_TEMP_DIR = 'T',
    MPWC_OPT_OVERWRITE = 'f',
    MPWC_OPT_HELP = 'h',
    MPWC_OPT_LOWERCASE = 'i',
    MPWC_OPT_TOP = 'k',
    MPWC_OPT_NGRAM = 'n',
    MPWC_OPT_QUIET = 'q',
    MPWC_OPT_REDUCERS = 'r',

    MPWC_OPT_LONG_ONLY = 256,
    MPWC_OPT_SKIP = MPWC_OPT_LONG_ONLY,
    MPWC_OPT_DELIMITERS,
    MPWC_OPT_WORDS,
    MPWC_OPT_STOPWORDS,
    MPWC_OPT_ONCE_PER,
    MPWC_OPT_FILES_FROM,
    MPWC_OPT_INCLUDE,
    MPWC_OPT_EXCLUDE,
    MPWC_OPT_HIDDEN,
    MPWC_OPT_JSON_FIELD,
    MPWC_OPT_MERGE,
    MPWC_OPT_ENCODING,
    MPWC_OPT_INVALID_UTF8,
    MPWC_OPT_KEEP_GOING,
    MPWC_OPT_IO,
    MPWC_OPT_LIST,
    MPWC_OPT_SORT,
    MPWC_OPT_MIN_COUNT,
    MPWC_OPT_SEPARATOR,
    MPWC_OPT_COMPRESS,
    MPWC_OPT_SINGLE_FILE,
    MPWC_OPT_STATS,
    MPWC_OPT_PROGRESS,
    MPWC_OPT_VERSION,
} MpwcOptionId;

typedef struct {
    MpwcOptionId id;
    const char *name;
    const char *value; /* NULL for a flag; with '|', the choices */
    const char *help;
    const char *heading; /* if it is the first of a group */
} MpwcOptionSpec;

extern const MpwcOptionSpec mpwc_option_table[];
extern const size_t mpwc_option_count;

void mpwc_print_help(void);
void mpwc_print_version(void);
