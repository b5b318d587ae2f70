#include "input/splitter.h"

extern const MpwcSplitter mpwc_bzip2_splitter, mpwc_xz_splitter, mpwc_parquet_splitter;

const MpwcSplitter *const mpwc_splitters[MPWC_SPLITTERS] = {&mpwc_bzip2_splitter, &mpwc_xz_splitter,
                                                            &mpwc_parquet_splitter};

void mpwc_source_clear(MpwcSource *source)
{
    g_clear_pointer(&source->stream, mpwc_stream_free);
    mpwc_framing_clear(&source->framing);
    source->aligned = false;
    source->container = NULL;
}

const MpwcSplitter *mpwc_splitter_of(const MpwcCodec *codec)
{
    for (size_t row = 0; codec != NULL && row < MPWC_SPLITTERS; row++) {
        if (mpwc_splitters[row]->codec == codec)
            return mpwc_splitters[row];
    }
    return NULL;
}

const MpwcSplitter *mpwc_splitter_of_table(MpwcBytes head)
{
    for (size_t row = 0; row < MPWC_SPLITTERS; row++) {
        if (mpwc_splitters[row]->is_table != NULL && mpwc_splitters[row]->is_table(head))
            return mpwc_splitters[row];
    }
    return NULL;
}

size_t mpwc_splitter_row(const MpwcSplitter *splitter)
{
    size_t row = 0;
    while (row + 1 < MPWC_SPLITTERS && mpwc_splitters[row] != splitter)
        row++;
    return row;
}

void mpwc_splitters_forget(void)
{
    for (size_t row = 0; row < MPWC_SPLITTERS; row++) {
        if (mpwc_splitters[row]->forget != NULL)
            mpwc_splitters[row]->forget();
    }
}
