/* What a row of the option table says, and the ways to check a value and store it in MpwcOptions.
 */
#pragma once

#include "cli/options.h"

/* A member of MpwcOptions. */
typedef struct {
    size_t offset, size;
} MpwcOptionField;

/* A word that an option takes, and what it gives to a bool or enum field. */
typedef struct {
    const char *name;
    MpwcOptionField field;
    unsigned value;
} MpwcChoice;

/* What it means to give an option again with another value. */
typedef enum {
    MPWC_REPEAT_REFUSED,  /* the first value would be lost without a word */
    MPWC_REPEAT_REPLACES, /* it cannot change the result, and an alias may have set it */
    MPWC_REPEAT_ADDS,
} MpwcRepeat;

typedef struct MpwcOptionSpec MpwcOptionSpec;

/* `value` is NULL for a flag. Otherwise it is not empty, and outlives the options. Errors are
 * MPWC_ERROR_USAGE, and do not name the option. */
typedef MPWC_CHECKED bool MpwcStore(MpwcOptions *options, const MpwcOptionSpec *spec,
                                    const char *value, GError **error);

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that a row reads best
struct MpwcOptionSpec {
    const char *name;
    char letter;       /* or 0 */
    const char *value; /* what --help calls it; NULL for a flag, or if there is `list_values` */
    const char *help;
    MpwcStore *store;
    MpwcRepeat repeat;
    const char *heading; /* if it is the first of a group */
    bool per_rank;       /* ranks may be given different values */

    /* For the stores that need them. */
    MpwcOptionField field;
    uint64_t least, most;
    const MpwcChoice *choices; /* up to one without a name */
    /* Such as "word|count". The caller frees it. */
    char *(*list_values)(const MpwcOptionSpec *spec);
};

static inline bool mpwc_option_takes_value(const MpwcOptionSpec *spec)
{
    return spec->value != NULL || spec->list_values != NULL;
}

/* These set spec->field. */
MpwcStore mpwc_store_flag;   /* a bool */
MpwcStore mpwc_store_number; /* an unsigned integer, from `least` to `most` */
MpwcStore mpwc_store_text;   /* a const char * */
MpwcStore mpwc_store_item;   /* adds to a GPtrArray * that borrows its strings */
MpwcStore mpwc_store_glob;   /* adds a name glob's alternatives to one that owns them */

MpwcStore mpwc_store_choice;
char *mpwc_list_choices(const MpwcOptionSpec *spec);

/* These belong to one option each. */
MpwcStore mpwc_store_delimiters, mpwc_store_orders, mpwc_store_by, mpwc_store_json_field,
    mpwc_store_encoding, mpwc_store_separator, mpwc_store_memory, mpwc_store_codec,
    mpwc_store_format;
char *mpwc_list_codecs(const MpwcOptionSpec *spec);
char *mpwc_list_formats(const MpwcOptionSpec *spec);
