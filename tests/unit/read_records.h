/* Frames and parses text in memory, for the unit tests and the fuzzer. */
#pragma once

#include "base/trim.h"
#include "input/cutter.h"
#include "records/formats.h"

typedef enum {
    RECORDS_JSON,
    RECORDS_CSV,
    RECORDS_WET,
    RECORD_KINDS,
} RecordKind;

typedef struct {
    MpwcStream base;
    MpwcBytes rest;
    size_t step;
} SlicedStream;

static inline bool read_slice(MpwcStream *stream, MpwcBytes *block, G_GNUC_UNUSED GError **error)
{
    SlicedStream *sliced = (SlicedStream *)stream;
    *block = (MpwcBytes){sliced->rest.data, MIN(sliced->step, sliced->rest.size)};
    sliced->rest = mpwc_bytes_after(sliced->rest, block->size);
    return true;
}

static inline void log_block(MpwcParser *parser, MpwcBlock *block, GString *log)
{
    if (block->at_start && mpwc_drop_prefix(&block->text, MPWC_UTF8_MARK))
        block->start.offset += strlen(MPWC_UTF8_MARK);
    for (mpwc_parser_start(parser, block); !mpwc_parser_is_done(parser);) {
        MpwcParsed parsed;
        const char *why = mpwc_parser_next(parser, &parsed);
        const MpwcChunk *chunk = &parsed.chunk;
        if (why != NULL)
            g_string_append_printf(log, "<%d %s>", (int)mpwc_parser_position(parser, 0).offset,
                                   why);
        if (chunk->text.size == 0)
            continue;
        g_string_append_printf(log, "<%d>", (int)chunk->document);
        g_string_append_len(log, (const char *)chunk->text.data, (gssize)chunk->text.size);
        g_string_append_len(log, (const char *)chunk->group.data, (gssize)chunk->group.size);
    }
}

/* Logs the strings and errors of padded text that arrives `step` bytes at a time. */
static inline void log_records(RecordKind kind, MpwcBytes text, size_t step, GString *log)
{
    char name[] = "a";
    g_autoptr(GPtrArray) one = g_ptr_array_new();
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_ptr_array_add(one, name);
    const MpwcFields fields = {kind == RECORDS_JSON ? one : none, kind == RECORDS_CSV ? one : none,
                               kind == RECORDS_CSV && !memchr(text.data, 'g', text.size) ? NULL
                                                                                         : "g"};
    MpwcParser parser = {{.fields = &fields, .singly = true, .first_record = 1},
                         &(MpwcRecordTally){0}};
    /* The choice has a stream of its own, as its peek would join the slices. */
    SlicedStream whole = {{read_slice}, text, text.size}, sliced = {{read_slice}, text, step};
    MpwcFraming framing = {.boundaries = &mpwc_line_ends};
    const MpwcFramingChooser chooser = mpwc_record_format_chooser(&parser.config);
    const bool chosen = chooser.choose(chooser.self, &whole.base, &framing, NULL) &&
                        mpwc_record_format_at(framing.format) != &mpwc_plain_text;
    g_auto(MpwcCutter) cutter = {&sliced.base, &framing, MPWC_UNIT_LIMIT};
    for (MpwcCut cut = MPWC_CUT_MORE; chosen && (cut == MPWC_CUT_MORE || cut == MPWC_CUT_TEXT);) {
        MpwcBlock block = {.format = framing.format,
                           .context = mpwc_buffer_bytes(&framing.context)};
        cut = mpwc_cutter_next(&cutter, &block.text, NULL);
        block.start = (MpwcPosition){.offset = cutter.offset, .line = MPWC_NO_LINE};
        block.before = cutter.last;
        block.at_start = cutter.offset == 0;
        if (cut == MPWC_CUT_TEXT)
            log_block(&parser, &block, log);
        if (cut == MPWC_CUT_FAILED)
            g_string_append(log, "<failed>");
    }
    mpwc_buffer_clear(&whole.base.head);
    mpwc_framing_clear(&framing);
    mpwc_parser_clear(&parser);
}

/* Whether the text gives the same in small blocks as in one. */
static inline bool records_agree(RecordKind kind, MpwcBytes text, size_t step)
{
    g_autoptr(GString) whole = g_string_new(NULL);
    g_autoptr(GString) sliced = g_string_new(NULL);
    log_records(kind, text, text.size, whole);
    log_records(kind, text, step, sliced);
    if (g_string_equal(whole, sliced))
        return true;
    g_printerr("%.*s\nwhole: %s\nin steps of %zu: %s\n", (int)text.size, text.data, whole->str,
               step, sliced->str);
    return false;
}
