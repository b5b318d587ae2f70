#include "input/splitter.h"

extern const MpwcSplitter mpwc_bzip2_splitter, mpwc_xz_splitter;

const MpwcSplitter *const mpwc_splitters[MPWC_SPLITTERS] = {&mpwc_bzip2_splitter,
                                                            &mpwc_xz_splitter};

size_t mpwc_splitter_index(const MpwcCodec *codec)
{
    size_t i = 0;
    while (i < MPWC_SPLITTERS && mpwc_splitters[i]->codec != codec)
        i++;
    return i;
}

const MpwcSplitter *mpwc_splitter_of(const MpwcCodec *codec)
{
    size_t i = mpwc_splitter_index(codec);
    return i < MPWC_SPLITTERS ? mpwc_splitters[i] : NULL;
}
