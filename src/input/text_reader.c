#include "input/text_reader.h"

#include "base/trim.h"

MpwcTextReader mpwc_text_reader(MpwcSource *source, const MpwcTextConfig *config)
{
    return (MpwcTextReader){*config,
                            {source->stream, &source->framing, MPWC_UNIT_LIMIT,
                             .leading = config->begin > 0 && !source->aligned}};
}

void mpwc_text_reader_clear(MpwcTextReader *reader)
{
    mpwc_cutter_clear(&reader->cutter);
}

static MpwcPosition position_of_cut(const MpwcTextReader *reader)
{
    const MpwcCutter *cutter = &reader->cutter;
    MpwcPosition position = reader->config.common.start;
    position.offset = cutter->offset;
    /* How much text a compressed file has before the piece is not known. */
    if (cutter->stream->below != NULL)
        position.base = reader->config.begin;
    else
        position.offset += reader->config.begin;
    const bool numbered = cutter->framing->numbers_lines && !reader->config.divisible;
    position.line = numbered ? reader->lines : MPWC_NO_LINE;
    return position;
}

static MpwcBlock make_block(MpwcTextReader *reader, MpwcBytes text, MpwcReadTally *tally)
{
    MpwcCutter *cutter = &reader->cutter;
    MpwcBlock block = reader->config.common;
    block.text = text;
    block.start = position_of_cut(reader);
    block.format = cutter->framing->format;
    block.context = mpwc_buffer_bytes(&cutter->framing->context);
    block.before = cutter->last;
    block.at_start = reader->config.begin == 0 && cutter->offset == 0;
    tally->text_bytes += text.size;
    if (block.at_start && !block.is_part && mpwc_drop_prefix(&block.text, MPWC_UTF8_MARK)) {
        block.start.offset += strlen(MPWC_UTF8_MARK);
        tally->ledger.balance[MPWC_ACCOUNT_TEXT] -= strlen(MPWC_UTF8_MARK);
        cutter->at_end &= block.text.size > 0; /* a lone byte order mark is no line */
    }
    if (reader->config.counts_lines || cutter->framing->numbers_lines) {
        const uint64_t lines = reader->config.kernel->count_lines(block.text, block.before);
        reader->lines += lines;
        tally->lines += lines;
    }
    return block;
}

static void fail_too_long(const MpwcPosition *position, const char *unit, GError **error)
{
    g_autofree char *why =
        g_strdup_printf("a %s is longer than 256 MiB; --keep-going passes over it", unit);
    mpwc_fail_at(position, why, error);
}

MpwcCut mpwc_text_reader_next(MpwcTextReader *reader, MpwcBlock *block, MpwcReadTally *tally,
                              GError **error)
{
    MpwcCutter *cutter = &reader->cutter;
    MpwcBytes text;
    const MpwcCut cut = mpwc_cutter_next(cutter, &text, error);
    tally->ledger.balance[MPWC_ACCOUNT_TEXT] += cutter->owed;
    cutter->owed = 0;
    if (cut == MPWC_CUT_TEXT) {
        *block = make_block(reader, text, tally);
        return cut;
    }
    block->start = position_of_cut(reader);
    if (cut == MPWC_CUT_TOO_LONG) {
        fail_too_long(&block->start, cutter->framing->unit, error);
        reader->lines++;
    } else if (cut == MPWC_CUT_END) {
        /* The file's last line may have no end. */
        tally->lines += cutter->at_end && cutter->last != '\n' && cutter->last != '\r';
    }
    return cut;
}
