#include "input/divider.h"

extern const MpwcDivider mpwc_bzip2_divider, mpwc_xz_divider, mpwc_parquet_divider;

const MpwcDivider *const mpwc_dividers[MPWC_DIVIDERS] = {&mpwc_bzip2_divider, &mpwc_xz_divider,
                                                         &mpwc_parquet_divider};

const MpwcDivider *mpwc_divider_of(const MpwcCodec *codec)
{
    for (size_t row = 0; codec != NULL && row < MPWC_DIVIDERS; row++) {
        if (mpwc_dividers[row]->codec == codec)
            return mpwc_dividers[row];
    }
    return NULL;
}

const MpwcDivider *mpwc_divider_of_table(MpwcBytes head)
{
    for (size_t row = 0; row < MPWC_DIVIDERS; row++) {
        if (mpwc_dividers[row]->is_table != NULL && mpwc_dividers[row]->is_table(head))
            return mpwc_dividers[row];
    }
    return NULL;
}

size_t mpwc_divider_row(const MpwcDivider *divider)
{
    size_t row = 0;
    while (row + 1 < MPWC_DIVIDERS && mpwc_dividers[row] != divider)
        row++;
    return row;
}

void mpwc_dividers_forget(void)
{
    for (size_t row = 0; row < MPWC_DIVIDERS; row++) {
        if (mpwc_dividers[row]->forget != NULL)
            mpwc_dividers[row]->forget();
    }
}
