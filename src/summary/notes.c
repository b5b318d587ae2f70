#include "summary/notes.h"

#include "base/message.h"
#include "result/layout.h"
#include "summary/nouns.h"

GPtrArray *mpwc_job_notes(const MpwcContext *context, const MpwcJobTally *tally)
{
    GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);
    const MpwcOptions *options = context->options;
    const uint64_t *traits = tally->traits;
    const uint64_t unsplit = !options->rules.unicode && !context->keys->lines;
    const bool has_directory = options->output != NULL && !options->single_file;
    g_autofree char *distinct = mpwc_noun_distinct(context);
    const struct {
        uint64_t n;
        const char *noun, *text;
    } notices[] = {
        {tally->hidden, "name", "starting with _ or . passed over; --hidden reads them"},
        {tally->special, "special file",
         "(pipe, socket or device) passed over; name one to read it"},
        {tally->read.members.links, "link", "(or special file) in an archive passed over"},
        {traits[MPWC_TRAIT_NUL], distinct,
         "with NUL bytes; for UTF-16 without a byte order mark, give --encoding UTF-16LE"},
        {traits[MPWC_TRAIT_NO_BREAK] * unsplit, distinct,
         "with no-break spaces; --words unicode splits there"},
        {traits[MPWC_TRAIT_SPACE] * unsplit, distinct,
         "with thin, ideographic or other Unicode spaces; --words unicode splits there"},
        {traits[MPWC_TRAIT_ACCENT] * unsplit, distinct,
         "with separate combining accents; --words unicode composes them"},
        {tally->records.without_field, "JSON record", "without the --json-field passed over"},
        {tally->incomplete_results, "merged output",
         "with a " MPWC_SKIPPED_NAME " list from --keep-going; what that lists is not counted"},
        {tally->guarded_cells, "cell",
         "given a ' in front, so that no spreadsheet runs a formula; --format jsonl changes no "
         "word"},
        {tally->skipped, "bad input",
         has_directory ? "skipped by --keep-going; see " MPWC_SKIPPED_NAME " in the output"
                       : "skipped by --keep-going, as listed above"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(notices); i++) {
        g_autofree char *subject = mpwc_format_count(notices[i].n, notices[i].noun);
        if (notices[i].n > 0)
            mpwc_add_note(notes, "%s %s", subject, notices[i].text);
    }
    if (options->fields.group != NULL && !options->selection.merging &&
        tally->words_in_named_groups == 0 && mpwc_tally_words(tally) > 0)
        mpwc_add_note(notes,
                      "no record that was counted has a value for '%s', so all words are in the "
                      "empty group; --by takes file, dir, or a record's field",
                      options->fields.group);
    if (tally->replacements > 0)
        mpwc_add_note(
            notes,
            "the result holds U+FFFD, which --format %s writes for any bytes that are not "
            "UTF-8; if the input has another encoding, give --encoding",
            options->format->name);
    for (guint i = 0; i < options->ignored_properties->len; i++)
        mpwc_add_note(notes, "-D %s ignored; it only tunes Hadoop's engine",
                      (const char *)options->ignored_properties->pdata[i]);
    for (guint i = 0; i < context->notes->len; i++)
        g_ptr_array_add(notes, g_strdup(context->notes->pdata[i]));
    return notes;
}
