#include "summary/inspect.h"

#include "base/message.h"
#include "base/trim.h"
#include "records/formats.h"
#include "summary/nouns.h"
#include "summary/suspects.h"
#include "words/utf8.h"
#include "words/wrapped.h"

/* Covers a small job entirely, pipes too, in well under a millisecond. */
#define THOROUGH_BYTES MPWC_MIB
/* A thousandth of a block. It finds binary files and other encodings, and so spares the search. */
#define SAMPLE_BYTES ((size_t)256)

struct MpwcInspector {
    const MpwcContext *context;
    bool seeks_json, seeks_invalid, seeks_wrapped;
    size_t thorough_bytes; /* that are left */
    MpwcFinding json, invalid, wrapped;
    MpwcSuspects suspects;
};

static void start(MpwcInspector *inspector, const MpwcContext *context)
{
    const MpwcOptions *options = context->options;
    *inspector = (MpwcInspector){
        .context = context,
        .seeks_json = mpwc_options_want_notes(options) &&
                      !mpwc_fields_are_named(&options->fields) && !options->selection.merging,
        .seeks_invalid =
            mpwc_options_want_notes(options) && (!options->rules.repair || options->implies_repair),
        .seeks_wrapped = mpwc_options_want_notes(options) &&
                         mpwc_rules_join_words(&options->rules) &&
                         options->rules.span == MPWC_SPAN_DEFAULT,
        .thorough_bytes = THOROUGH_BYTES,
    };
}

static void clear(MpwcInspector *inspector)
{
    g_free(inspector->json.path);
    g_free(inspector->invalid.path);
    g_free(inspector->wrapped.path);
    mpwc_suspects_clear(&inspector->suspects);
}

MpwcInspector *mpwc_inspector_new(const MpwcContext *context)
{
    MpwcInspector *inspector = g_new(MpwcInspector, 1);
    start(inspector, context);
    return inspector;
}

void mpwc_inspector_free(MpwcInspector *inspector)
{
    clear(inspector);
    g_free(inspector);
}

void mpwc_inspector_restart(MpwcInspector *inspector)
{
    clear(inspector);
    start(inspector, inspector->context);
}

/* Takes white space, and then `c` if that is next. */
static bool take(MpwcBytes *text, uint8_t c)
{
    *text = mpwc_trim_start(*text);
    bool there = text->size > 0 && text->data[0] == c;
    *text = mpwc_bytes_after(*text, there);
    return there;
}

static bool take_first_key(MpwcBytes *text)
{
    if (!take(text, '{') || !take(text, '"'))
        return false;
    const uint8_t *quote = memchr(text->data, '"', text->size);
    if (quote == NULL)
        return false;
    *text = mpwc_bytes_after(*text, (size_t)(quote + 1 - text->data));
    return take(text, ':');
}

/* A record that outlasts the text is judged by its start. */
static bool looks_like_json(MpwcBytes text)
{
    MpwcBytes rest = text;
    take(&rest, '[');
    if (!take_first_key(&rest))
        return false;
    const MpwcJsonResult result = mpwc_json_check(text, false);
    if (result.syntax_error != NULL)
        return result.syntax_error == mpwc_json_unfinished;
    rest = mpwc_bytes_after(text, result.size);
    return take(&rest, '{') || rest.size == 0 || mpwc_line_ends.has[text.data[result.size]];
}

static MpwcBytes sample_of(MpwcInspector *inspector, MpwcBytes text)
{
    size_t size = MAX(inspector->thorough_bytes, SAMPLE_BYTES);
    inspector->thorough_bytes -= MIN(inspector->thorough_bytes, text.size);
    if (size >= text.size)
        return text;
    /* Back to the start of a character, which has at most three continuation bytes. */
    for (int i = 0; i < 3 && (text.data[size] & 0xC0) == 0x80; i++)
        size--;
    return (MpwcBytes){text.data, size};
}

static void inspect_plain(MpwcInspector *inspector, const MpwcBlock *block, uint64_t file)
{
    if (inspector->seeks_json && block->at_start &&
        mpwc_finding_yields_to(&inspector->json, file) && looks_like_json(block->text))
        mpwc_finding_offer(&inspector->json, file, block->start.path);
    /* Not only the first block, which may be one line if the file is divided. */
    if (inspector->seeks_wrapped && block->start.offset < MPWC_WRAPPED_BYTES &&
        mpwc_finding_yields_to(&inspector->wrapped, file) && mpwc_looks_wrapped(block->text))
        mpwc_finding_offer(&inspector->wrapped, file, block->start.path);
}

void mpwc_inspect_block(MpwcInspector *inspector, const MpwcBlock *block)
{
    const uint64_t file = mpwc_file_order(&block->start);
    if (mpwc_record_format_at(block->format) == &mpwc_plain_text)
        inspect_plain(inspector, block, file);
    if (inspector->seeks_invalid && block->at_start &&
        mpwc_finding_yields_to(&inspector->invalid, file))
        mpwc_suspects_add(&inspector->suspects, file, block->start.path);
}

void mpwc_inspect_text(MpwcInspector *inspector, const MpwcBlock *block, MpwcBytes text)
{
    const uint64_t file = mpwc_file_order(&block->start);
    if (inspector->seeks_invalid && mpwc_finding_yields_to(&inspector->invalid, file) &&
        !mpwc_is_utf8(inspector->context->kernel, sample_of(inspector, text)))
        mpwc_finding_offer(&inspector->invalid, file, block->start.path);
}

/* Collective. If any rank has found a file, notes its name and then the remark. */
static void note_finding(const MpwcContext *context, MpwcFinding *finding, const char *remark)
{
    mpwc_finding_gather(finding, context->comm);
    if (context->rank == 0 && finding->path != NULL)
        mpwc_add_note(context->notes, "%s %s", mpwc_shown_path(finding->path), remark);
}

static void note_invalid(MpwcInspector *inspector, uint64_t words)
{
    const MpwcContext *context = inspector->context;
    mpwc_suspects_search(&inspector->suspects, context, &inspector->invalid);
    mpwc_finding_gather(&inspector->invalid, context->comm);
    if (context->rank != 0)
        return;
    g_autofree char *subject = mpwc_format_distinct(context, words);
    g_autofree char *example =
        inspector->invalid.path != NULL
            ? g_strdup_printf("%s has such bytes; ", mpwc_shown_path(inspector->invalid.path))
            : g_strdup("");
    mpwc_add_note(context->notes,
                  "%s not UTF-8, kept as found; %ssee --encoding and --invalid-utf8", subject,
                  example);
}

/* For an option after which no word need show that there were such bytes: --skip may delete them,
 * and U+FFFD ends a word under --words unicode. */
static void note_replaced(MpwcInspector *inspector, const char *option)
{
    g_autofree char *remark = g_strdup_printf("has bytes that are not UTF-8, which %s takes for "
                                              "U+FFFD and not for letters; see --encoding",
                                              option);
    note_finding(inspector->context, &inspector->invalid, remark);
}

static void note_bad_bytes(MpwcInspector *inspector, const MpwcJobTally *tally)
{
    const MpwcOptions *options = inspector->context->options;
    if (options->implies_repair) {
        g_autofree char *option = g_strconcat("--format ", options->format->name, NULL);
        if (tally->replacements == 0)
            note_replaced(inspector, option);
    } else if (tally->traits[MPWC_TRAIT_INVALID] > 0) {
        note_invalid(inspector, tally->traits[MPWC_TRAIT_INVALID]);
    } else if (options->skip != NULL) {
        note_replaced(inspector, "--skip");
    }
}

void mpwc_inspector_conclude(MpwcInspector *inspector, const MpwcJobTally *tally)
{
    const MpwcContext *context = inspector->context;
    if (inspector->seeks_json)
        note_finding(context, &inspector->json,
                     "looks like JSON, whose keys and punctuation were counted too; --json-field "
                     "counts one field's text");
    if (inspector->seeks_wrapped)
        note_finding(context, &inspector->wrapped,
                     "looks wrapped, and n-grams stopped at each line's end; --span paragraph or "
                     "--span sentence lets them go on");
    if (inspector->seeks_invalid)
        note_bad_bytes(inspector, tally);
}
