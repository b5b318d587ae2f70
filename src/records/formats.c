#include "records/formats.h"

extern const MpwcRecordFormat mpwc_stored_counts, mpwc_json_records, mpwc_csv, mpwc_wet,
    mpwc_parquet_rows;

/* The first that takes a file has it. */
static const MpwcRecordFormat *const formats[] = {&mpwc_stored_counts, &mpwc_json_records,
                                                  &mpwc_csv,           &mpwc_wet,
                                                  &mpwc_plain_text,    &mpwc_parquet_rows};

static MPWC_CHECKED bool choose(const void *config, MpwcStream *text, MpwcFraming *framing,
                                GError **error)
{
    bool takes = false;
    for (uint32_t row = 0; !takes; row++) {
        framing->format = row;
        if (formats[row]->open != NULL && !formats[row]->open(config, text, framing, &takes, error))
            return false;
    }
    return true;
}

MpwcFramingChooser mpwc_record_format_chooser(const MpwcParserConfig *config)
{
    return (MpwcFramingChooser){choose, config};
}

uint32_t mpwc_record_format_row(const MpwcRecordFormat *format)
{
    uint32_t row = 0;
    while (formats[row] != format)
        row++;
    return row;
}

const MpwcRecordFormat *mpwc_record_format_at(uint32_t row)
{
    return formats[row];
}
