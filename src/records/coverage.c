#include "records/coverage.h"

#include "base/demand.h"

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
    mpwc_buffer_append_string(packed, coverage->hint);
}

static MPWC_CHECKED bool demand_field(bool found, const char *record, const char *field,
                                      const char *option, const char *hint, GError **error)
{
    g_autofree char *lack = g_strdup_printf("no %s has the field '%s'", record, field);
    g_autofree char *remedy = g_strdup_printf("check the %s: %s", option, hint);
    return mpwc_demand(found, lack, remedy, error);
}

bool mpwc_coverage_check(MpwcBytes packed, const MpwcFields *fields, GError **error)
{
    MpwcCoverage first = {0};
    MpwcFieldSet found = 0;
    while (packed.size > 0) {
        MpwcCoverage one;
        mpwc_bytes_take_copy(&packed, &one, sizeof one);
        one.hint = (char *)mpwc_bytes_take_string(&packed);
        found |= one.found;
        if (is_earlier(&one, &first))
            first = one;
    }
    if (first.hint == NULL)
        return true;
    for (guint i = 0; i < fields->json_paths->len; i++) {
        if (!demand_field((found & mpwc_text_field(i)) != 0, "JSON record",
                          fields->json_paths->pdata[i], "--json-field", first.hint, error))
            return false;
    }
    return fields->group == NULL || demand_field((found & MPWC_GROUP_FIELD) != 0, "record",
                                                 fields->group, "--by", first.hint, error);
}
