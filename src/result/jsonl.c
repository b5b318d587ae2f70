/* JSON Lines: an object for each record. */
#include "base/json_text.h"
#include "result/cells.h"

MPWC_INLINE bool is_plain(MpwcBytes text)
{
    return mpwc_is_unmarked(text, mpwc_json_suspects);
}

static const MpwcQuoting quoting = {.open = "{\"word\":\"",
                                    .open_group = "{\"group\":\"",
                                    .after_group = "\",\"word\":\"",
                                    .before_count = "\",\"count\":",
                                    .close = "}\n",
                                    is_plain,
                                    mpwc_json_escape};

static void write_rows(const MpwcRowStyle *style, const MpwcRecord *records, size_t n,
                       G_GNUC_UNUSED size_t key_bytes, MpwcBuffer *rows)
{
    mpwc_write_quoted(&quoting, style, records, n, rows);
}

#define STRING "\"(?:[^\"\\\\\n]++|\\\\[^\n])*+\""

const MpwcRowFormat mpwc_jsonl_rows = {"jsonl", ".jsonl", write_rows,
                                       .signature =
                                           "\\A(?:\\{(?:\"group\":" STRING ",)?\"word\":" STRING
                                           ",\"count\":\\d++\\}\n)++\\z"};
