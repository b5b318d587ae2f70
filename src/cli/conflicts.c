#include "cli/conflicts.h"

#include "base/error.h"
#include "comm/descriptors.h"
#include "records/json.h"
#include "words/locale.h"

#include <unistd.h>

static bool has_letter(const MpwcCharSet *set)
{
    for (int c = 0; c < 0x80; c++) {
        if (set->has[c] && g_ascii_isalpha(c))
            return true;
    }
    return false;
}

/* Under any of its names, such as /dev/stdin. */
static bool is_stdin(const char *name)
{
    /* Spares every rank a look at each of many ordinary paths. */
    return (name[0] == '-' || strstr(name, "/dev/") != NULL || strstr(name, "/proc/") != NULL) &&
           mpwc_descriptor_named(name) == STDIN_FILENO;
}

static int count_stdin_uses(const MpwcOptions *options)
{
    g_autoptr(GPtrArray) names = mpwc_options_reads(options);
    int uses = 0;
    for (guint i = 0; i < names->len; i++)
        uses += is_stdin(names->pdata[i]);
    return uses;
}

bool mpwc_check_conflicts(const MpwcOptions *options, GError **error)
{
    const MpwcOptions *o = options;
    const bool merge = o->selection.merging, to_stdout = o->output == NULL && !o->list;
    const bool sentences = o->rules.span == MPWC_SPAN_SENTENCE;
    const char *separator = o->separator != NULL ? o->separator : "\t";
    const bool shapes_result = o->reducers > 0 || o->sort != MPWC_SORT_PARTS || o->top > 0 ||
                               o->min_count > 0 || o->separator != NULL || o->codec != NULL ||
                               o->format != NULL;
    const bool quotes = o->format != NULL && o->format != &mpwc_tsv_rows;
    const struct {
        bool holds;
        const char *reason;
    } conflicts[] = {
        {o->top > 0 && o->sort == MPWC_SORT_WORD,
         "--top is in count order, so it cannot be combined with --sort word"},
        {to_stdout && o->reducers > 1, "OUTPUT - is one stream, so it cannot have several parts"},
        {to_stdout && o->overwrite, "OUTPUT - leaves nothing for --overwrite to replace"},
        {o->single_file && to_stdout, "--single-file needs a file's name as OUTPUT, not -"},
        {o->single_file && o->list, "--list writes no counts, so it has no use for --single-file"},
        {o->single_file && o->reducers > 1,
         "--single-file is one file, so it cannot have several parts"},
        {quotes && o->separator != NULL && !merge, /* which reads with it */
         "this --format has its own punctuation, so it takes no --separator"},
        {quotes && o->keeps_invalid,
         "this --format is UTF-8, so it cannot be combined with --invalid-utf8 keep; tsv keeps any "
         "bytes"},
        {merge && mpwc_fields_are_named(&o->fields),
         "--merge reads earlier outputs, which have no --json-field or --column"},
        {o->fields.json_paths->len > 0 && o->fields.columns->len > 0,
         "--json-field is for JSON and --column for tables; count each kind apart, and --merge"},
        {merge && o->rules.ngram > 1,
         "--merge adds up n-grams as they are; --ngram needs the text they came from"},
        {merge && o->rules.once != MPWC_ONCE_NEVER,
         "--merge adds up counts as they are; --once-per needs the text they came from"},
        {merge && (o->rules.markers || o->rules.span != MPWC_SPAN_DEFAULT),
         "--merge adds up counts as they are; --span and --markers need the text they came from"},
        {merge && o->only != NULL,
         "--merge adds up counts as they are; give --only when counting the text"},
        {o->rules.lines && mpwc_rules_need_spans(&o->rules),
         "--words lines makes one word of a line, which leaves nothing for --ngram, --markers or "
         "--span sentence"},
        {o->rules.lines && o->delimiters != NULL,
         "--words lines keeps each line whole, so it takes no --delimiters"},
        {sentences && o->rules.lowercase && o->skip != NULL,
         "--span sentence needs the capitals that --lowercase removes before --skip; leave one of "
         "them out, or count and then --merge with --lowercase"},
        {o->rules.locale != NULL && !mpwc_locale_is_known(o->rules.locale),
         "--locale needs the tag of a language that ICU knows, such as tr or pt-BR"},
        {o->rules.locale != NULL && !o->rules.lowercase && !o->rules.unicode && !sentences,
         "--locale changes only --lowercase, --words unicode and --span sentence; give one of "
         "them"},
        {merge && o->skip != NULL, "--merge has no lines of text for --skip to work on"},
        {merge && o->delimiters != NULL,
         "--merge keeps words whole; give --delimiters when counting the text"},
        {merge && o->encoding != NULL, "--merge reads earlier outputs, which need no --encoding"},
        {merge && g_ascii_isdigit(separator[strlen(separator) - 1]),
         "--merge cannot tell a --separator that ends in a digit from the count"},
        {strpbrk(separator, "\r\n") != NULL, "a --separator cannot hold a line end"},
        {o->rules.lowercase && has_letter(&o->rules.delimiters),
         "--lowercase changes letters, so they cannot also be --delimiters"},
        {o->list && shapes_result,
         "--list writes no counts, so it takes no option that orders, cuts or formats them"},
        {count_stdin_uses(o) > 1, "standard input can be read only once"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(conflicts); i++) {
        if (conflicts[i].holds)
            return mpwc_fail(error, MPWC_ERROR_USAGE, "%s", conflicts[i].reason);
    }
    return mpwc_json_check_group(&o->fields, error);
}
