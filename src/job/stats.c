#include "job/stats.h"

#include "records/json.h"

#include <inttypes.h>

static bool is_one_object(MpwcBytes text)
{
    g_autofree char *files = mpwc_json_scalar(text, "files");
    return *files != '\0';
}

const MpwcSideKind mpwc_stats_kind = {
    "--stats", "earlier statistics",
    "\\A\\{\n  \"files\": \\d+,\n  \"bytes\": \\d+,\n  \"text_bytes\": \\d+,\n", is_one_object};

/* Not getrusage(), whose peak may be that of the launcher that forked this process. */
static uint64_t peak_memory(void)
{
    g_autofree char *status = NULL;
    const char *line = g_file_get_contents("/proc/self/status", &status, NULL, NULL)
                           ? strstr(status, "VmHWM:")
                           : NULL;
    return line != NULL ? g_ascii_strtoull(line + strlen("VmHWM:"), NULL, 10) * MPWC_KIB : 0;
}

static void add_number(GString *json, const char *before, const char *name, uint64_t value)
{
    g_string_append_printf(json, "%s\"%s\": %" PRIu64 ",", before, name, value);
}

static void add_rank(GString *json, const MpwcFigures *rank)
{
    static const char *const phases[MPWC_TIMES] = {"plan", "count", "shuffle", "write", "wait"};
    add_number(json, "\n    {", "bytes", rank->totals.read.bytes);
    add_number(json, " ", "shuffled_bytes", rank->totals.shuffled_bytes);
    add_number(json, " ", "shared_bytes", rank->totals.shared_bytes);
    add_number(json, " ", "spilled_bytes", rank->totals.spilled_bytes);
    add_number(json, " ", "memory_budget_bytes", rank->budget_bytes);
    add_number(json, " ", "peak_memory_bytes", rank->peak_memory_bytes);
    for (size_t i = 0; i < MPWC_TIMES; i++)
        g_string_append_printf(json, "\n     \"%s_seconds\": %.6f, \"%s_cpu_seconds\": %.6f,",
                               phases[i], rank->seconds[i], phases[i], rank->cpu_seconds[i]);
    g_string_append_printf(json, "\n     \"cpu_seconds\": %.6f}", rank->cpu_seconds_at);
}

char *mpwc_stats_gather(MpwcFigures *figures, const MpwcTotals *totals, MpwcComm *comm)
{
    mpwc_figures_charge(figures);
    figures->peak_memory_bytes = peak_memory();
    g_auto(MpwcBuffer) ranks = {0};
    mpwc_comm_gather(comm, (MpwcBytes){(const uint8_t *)figures, sizeof *figures}, &ranks);
    if (mpwc_comm_rank(comm) != 0)
        return NULL;

    g_autoptr(GString) json = g_string_new("{");
    add_number(json, "\n  ", "files", totals->files);
    add_number(json, "\n  ", "bytes", totals->read.bytes);
    add_number(json, "\n  ", "text_bytes", totals->read.text_bytes);
    add_number(json, "\n  ", "lines", totals->read.lines);
    add_number(json, "\n  ", "words", mpwc_totals_words(totals));
    if (totals->omits_distinct > 0)
        g_string_append(json, "\n  \"distinct_words\": null,");
    else
        add_number(json, "\n  ", "distinct_words", totals->distinct_words);
    add_number(json, "\n  ", "skipped", totals->skipped);
    add_number(json, "\n  ", "spilled_bytes", totals->spilled_bytes);
    add_number(json, "\n  ", "shuffled_bytes", totals->shuffled_bytes);
    add_number(json, "\n  ", "shared_bytes", totals->shared_bytes);
    g_string_append_printf(json, "\n  \"seconds\": %.6f,\n  \"ranks\": [",
                           mpwc_figures_age(figures));
    for (size_t at = 0; at < ranks.size; at += sizeof *figures) {
        g_string_append(json, at > 0 ? "," : "");
        add_rank(json, (const MpwcFigures *)(const void *)(ranks.data + at));
    }
    g_string_append(json, "\n  ]\n}\n");
    return g_string_free(g_steal_pointer(&json), FALSE);
}
