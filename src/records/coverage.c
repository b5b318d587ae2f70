#include "records/coverage.h"

void mpwc_coverage_clear(MpwcCoverage *coverage)
{
    g_clear_pointer(&coverage->hint, g_free);
}

static bool is_earlier(const MpwcCoverage *coverage, const MpwcCoverage *than)
{
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(than->first) && coverage->first[i] == than->first[i])
        i++;
    return than->hint == NULL || coverage->first[i] < than->first[i];
}

static MpwcCoverage placed_at(const MpwcPosition *block)
{
    return (MpwcCoverage){.first = {mpwc_file_order(block), block->base, block->offset}};
}

bool mpwc_coverage_wants_hint(const MpwcCoverage *coverage, const MpwcPosition *block)
{
    const MpwcCoverage here = placed_at(block);
    return is_earlier(&here, coverage);
}

void mpwc_coverage_set_hint(MpwcCoverage *coverage, const MpwcPosition *block, char *hint)
{
    memcpy(coverage->first, placed_at(block).first, sizeof coverage->first);
    g_free(coverage->hint);
    coverage->hint = hint;
}

void mpwc_coverage_pack(const MpwcCoverage *coverage, MpwcBuffer *packed)
{
    if (coverage->hint == NULL)
        return;
    mpwc_buffer_append(packed, coverage, sizeof *coverage);
    mpwc_buffer_append(packed, coverage->hint, strlen(coverage->hint) + 1);
}

bool mpwc_coverage_check(MpwcBytes packed, const MpwcFields *fields, GError **error)
{
    MpwcCoverage first = {0};
    MpwcFieldSet found = 0;
    while (packed.size > 0) {
        MpwcCoverage one;
        memcpy(&one, packed.data, sizeof one);
        one.hint = (char *)packed.data + sizeof one;
        packed = mpwc_bytes_after(packed, sizeof one + strlen(one.hint) + 1);
        found |= one.found;
        if (is_earlier(&one, &first))
            first = one;
    }
    if (first.hint == NULL)
        return true;
    for (guint i = 0; i < fields->json_paths->len; i++) {
        if ((found & mpwc_text_field(i)) == 0)
            return mpwc_fail(error, MPWC_ERROR_FAILED,
                             "no JSON record has the field '%s'; check the --json-field: %s",
                             (const char *)fields->json_paths->pdata[i], first.hint);
    }
    return fields->group == NULL || (found & MPWC_GROUP_FIELD) != 0 ||
           mpwc_fail(error, MPWC_ERROR_FAILED, "no record has the field '%s'; check the --by: %s",
                     fields->group, first.hint);
}
