/* Reads a file in pieces, as several ranks would. For the unit tests and the fuzzer. */
#pragma once

#include "input/reader.h"
#include "records/formats.h"

/* Piece i is from cuts[i] to cuts[i + 1], and the last cut is the size. Appends the text, up to a
 * MiB. Aborts if the pieces are read, but the ledger does not balance or a block ends inside a
 * unit. */
static inline bool read_pieces(size_t block_bytes, const MpwcCharSet *boundaries, const char *path,
                               const uint64_t *cuts, size_t pieces, MpwcBuffer *text,
                               MpwcReadTally *tally)
{
    MpwcPiece file = {path, .divisible = true};
    mpwc_stamp_deepen(path, &file.size, &file.stamp);
    g_auto(MpwcBuffer) task = {0};
    for (size_t i = 0; i < pieces; i++) {
        MpwcPiece piece = mpwc_piece_range(&file, cuts[i], cuts[i + 1]);
        if (piece.begin < piece.end)
            mpwc_task_append(&task, &piece);
    }
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    const MpwcParserConfig parser = {mpwc_kernel_choose(NULL, NULL), &(MpwcFields){none, none},
                                     .delimiters = boundaries};
    const MpwcSourceConfig source = {.file.block_bytes = block_bytes,
                                     .divides_compressed = true,
                                     .chooser = mpwc_record_format_chooser(&parser)};
    g_autoptr(MpwcReader) reader =
        mpwc_reader_new(&(MpwcReaderConfig){source, parser.kernel, .counts_lines = true});
    g_autoptr(GError) error = NULL;
    for (mpwc_reader_start(reader, mpwc_buffer_bytes(&task)); !mpwc_reader_is_done(reader);) {
        MpwcBlock block;
        if (!mpwc_reader_next(reader, &block, tally, &error) ||
            text->size + block.text.size > MPWC_MIB)
            return false;
        g_assert(block.text.size == 0 || text->size == 0 ||
                 boundaries->has[text->data[text->size - 1]]);
        mpwc_buffer_append(text, block.text.data, block.text.size);
    }
    for (size_t i = 0; i < MPWC_DIVIDERS; i++) {
        g_auto(MpwcBuffer) seams = {0};
        mpwc_buffer_append(&seams, mpwc_reader_seams(reader, i).data,
                           mpwc_reader_seams(reader, i).size);
        if (mpwc_dividers[i]->check != NULL && !mpwc_dividers[i]->check(&seams, &file.file, &error))
            return false;
    }
    const uint64_t *balance = tally->ledger.balance;
    g_assert(balance[MPWC_ACCOUNT_TEXT] == text->size);
    g_assert(balance[MPWC_ACCOUNT_STORED] + mpwc_range_worth(0, file.size, 0, file.size) == 0);
    return true;
}
