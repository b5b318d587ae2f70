#include "summary/stats.h"

#include "base/json_text.h"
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

static void add_number(GString *json, const char *before, const char *name, uint64_t value)
{
    g_string_append_printf(json, "%s\"%s\": %" PRIu64 ",", before, name, value);
}

static void add_text(GString *json, const char *before, const char *name, const char *text)
{
    g_autofree char *quoted = mpwc_json_quote(text);
    g_string_append_printf(json, "%s\"%s\": %s,", before, name, quoted);
}

static void add_setting(GString *json, const MpwcContext *context, const MpwcOutcome *outcome)
{
    char *const *command = context->options->command;
    g_string_append(json, "\n  \"command\": [");
    for (size_t i = 0; command[i] != NULL; i++) {
        g_autofree char *quoted = mpwc_json_quote(command[i]);
        g_string_append_printf(json, "%s%s", i > 0 ? ", " : "", quoted);
    }
    g_autofree char *mpi = mpwc_comm_version(), *start = mpwc_outcome_start(outcome);
    add_text(json, "],\n  ", "version", MPWC_VERSION);
    add_text(json, "\n  ", "kernel", context->kernel->name);
    add_text(json, "\n  ", "mpi", mpi);
    add_text(json, "\n  ", "started", start);
}

static void add_rank(GString *json, const MpwcRankOutcome *outcome)
{
    const MpwcFigures *rank = &outcome->figures;
    add_text(json, "\n    {", "host", outcome->host);
    add_text(json, " ", "kernel", outcome->kernel);
    add_number(json, "\n     ", "bytes", rank->tally.read.bytes);
    add_number(json, " ", "shuffled_bytes", rank->tally.shuffled_bytes);
    add_number(json, " ", "shared_bytes", rank->tally.shared_bytes);
    add_number(json, " ", "spilled_bytes", rank->tally.spilled_bytes);
    add_number(json, " ", "memory_budget_bytes", rank->budget_bytes);
    add_number(json, " ", "peak_memory_bytes", outcome->peak_memory_bytes);
    for (size_t i = 0; i < MPWC_TIMES; i++)
        g_string_append_printf(json, "\n     \"%s_seconds\": %.6f, \"%s_cpu_seconds\": %.6f,",
                               mpwc_time_names[i].key, rank->seconds[i], mpwc_time_names[i].key,
                               rank->cpu_seconds[i]);
    g_string_append_printf(json, "\n     \"cpu_seconds\": %.6f}", rank->cpu_seconds_at);
}

char *mpwc_stats_format(const MpwcContext *context, const MpwcOutcome *outcome)
{
    const MpwcJobTally *tally = &outcome->tally;
    g_autoptr(GString) json = g_string_new("{");
    add_number(json, "\n  ", "files", tally->files);
    add_number(json, "\n  ", "bytes", tally->read.bytes);
    add_number(json, "\n  ", "text_bytes", tally->read.text_bytes);
    add_number(json, "\n  ", "lines", tally->read.lines);
    add_number(json, "\n  ", "words", mpwc_tally_words(tally));
    if (tally->omits_distinct > 0)
        g_string_append(json, "\n  \"distinct_words\": null,");
    else
        add_number(json, "\n  ", "distinct_words", tally->distinct_words);
    add_number(json, "\n  ", "skipped", tally->skipped);
    add_number(json, "\n  ", "spilled_bytes", tally->spilled_bytes);
    add_number(json, "\n  ", "shuffled_bytes", tally->shuffled_bytes);
    add_number(json, "\n  ", "shared_bytes", tally->shared_bytes);
    g_string_append_printf(json, "\n  \"seconds\": %.6f,", outcome->seconds);
    add_setting(json, context, outcome);
    g_string_append(json, "\n  \"ranks\": [");
    for (uint32_t rank = 0; rank < outcome->n_ranks; rank++) {
        g_string_append(json, rank > 0 ? "," : "");
        add_rank(json, &outcome->ranks[rank]);
    }
    g_string_append(json, "\n  ]\n}\n");
    return g_string_free(g_steal_pointer(&json), FALSE);
}
