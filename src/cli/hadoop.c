#include "cli/hadoop.h"

#include "base/error.h"
#include "cli/values.h"
#include "plan/glob.h"
#include "result/layout.h"

typedef enum {
    REDUCES,
    SEPARATOR,
    COMPRESS,
    CODEC,
    RECURSIVE,
    IGNORE_SUBDIRS,
    CASE_SENSITIVE,
    PROPERTIES,
} Property;

/* A value means something only if its property is given. */
typedef struct {
    const char *given[PROPERTIES]; /* the last definition of each, or NULL */
    uint64_t reduces;
    const char *separator;
    const MpwcCodec *codec;
    bool compress, recursive, ignore_subdirs, case_sensitive;
} Settings;

/* The name of today, and the one before Hadoop 2. */
static const char *const names[PROPERTIES][3] = {
    [REDUCES] = {"mapreduce.job.reduces", "mapred.reduce.tasks"},
    [SEPARATOR] = {"mapreduce.output.textoutputformat.separator",
                   "mapred.textoutputformat.separator"},
    [COMPRESS] = {"mapreduce.output.fileoutputformat.compress", "mapred.output.compress"},
    [CODEC] = {"mapreduce.output.fileoutputformat.compress.codec",
               "mapred.output.compression.codec"},
    [RECURSIVE] = {"mapreduce.input.fileinputformat.input.dir.recursive",
                   "mapred.input.dir.recursive"},
    [IGNORE_SUBDIRS] = {"mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs"},
    [CASE_SENSITIVE] = {"wordcount.case.sensitive"},
};

/* None of these can change a result, and none is wide enough to let a misspelling of the names
 * above through. */
static const char *const engine_patterns[] = {
    "dfs.*",
    "yarn.*",
    "io.file.buffer.size",
    "io.sort.*",
    "mapred.child.*",
    "mapred.compress.map.output",
    "mapred.job.name",
    "mapred.job.priority",
    "mapred.job.queue.name",
    "mapred.map.*",
    "mapred.m??.split.size",
    "mapred.output.compression.type",
    "mapred.reduce.child.*",
    "mapred.reduce.slowstart.*",
    "mapred.reduce.tasks.speculative.execution",
    "mapred.task.*",
    "mapreduce.client.*",
    "mapreduce.fileoutputcommitter.algorithm.version",
    "mapreduce.framework.name",
    "mapreduce.input.fileinputformat.list-status.num-threads",
    "mapreduce.input.fileinputformat.split.*",
    "mapreduce.job.jvm.numtasks",
    "mapreduce.job.maps",
    "mapreduce.job.name",
    "mapreduce.job.priority",
    "mapreduce.job.queuename",
    "mapreduce.job.reduce.slowstart.*",
    "mapreduce.job.running.*",
    "mapreduce.job.speculative.*",
    "mapreduce.job.ubertask.*",
    "mapreduce.local.*",
    "mapreduce.map.*",
    "mapreduce.output.fileoutputformat.compress.type",
    "mapreduce.reduce.*.*",
    "mapreduce.reduce.maxattempts",
    "mapreduce.reduce.speculative",
    "mapreduce.task.*",
};

static MPWC_CHECKED bool parse_boolean(const char *text, bool *value, GError **error)
{
    *value = g_ascii_strcasecmp(text, "true") == 0;
    return *value || g_ascii_strcasecmp(text, "false") == 0 ||
           mpwc_fail_choice(text, "false|true", error);
}

static MPWC_CHECKED bool parse_codec(const char *text, const MpwcCodec **found, GError **error)
{
    static const char package[] = "org.apache.hadoop.io.compress.";
    const char *name = text + (g_str_has_prefix(text, package) ? strlen(package) : 0);
    g_autoptr(GString) known = g_string_new(NULL);
    for (const MpwcCodec *const *codec = mpwc_codecs; *codec != NULL; codec++) {
        for (const char *const *class = (*codec)->hadoop_classes; *class != NULL; class ++) {
            if (g_str_equal(name, *class)) {
                *found = *codec;
                return true;
            }
            mpwc_append_choice(known, *class);
        }
    }
    return mpwc_fail_choice(name, known->str, error);
}

static MPWC_CHECKED bool set(Settings *settings, Property property, const char *value,
                             GError **error)
{
    switch (property) {
    case REDUCES:
        return mpwc_parse_number(value, 1, MPWC_PARTS_LIMIT, &settings->reduces, error);
    case SEPARATOR:
        settings->separator = *value != '\0' ? value : NULL;
        return true;
    case COMPRESS:
        return parse_boolean(value, &settings->compress, error);
    case CODEC:
        return parse_codec(value, &settings->codec, error);
    case RECURSIVE:
        return parse_boolean(value, &settings->recursive, error);
    case IGNORE_SUBDIRS:
        return parse_boolean(value, &settings->ignore_subdirs, error);
    default:
        return parse_boolean(value, &settings->case_sensitive, error);
    }
}

static MPWC_CHECKED bool define(Settings *settings, const char *definition, GPtrArray *ignored,
                                GError **error)
{
    const char *equals = strchr(definition, '=');
    if (equals == NULL)
        return mpwc_fail(error, MPWC_ERROR_USAGE, "-D '%s' is not NAME=VALUE", definition);
    g_autofree char *name = g_strndup(definition, (size_t)(equals - definition));
    for (Property property = 0; property < PROPERTIES; property++) {
        if (!g_strv_contains(names[property], name))
            continue;
        settings->given[property] = definition;
        bool parsed = set(settings, property, equals + 1, error);
        g_prefix_error(error, "-D %s: ", name);
        return parsed;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(engine_patterns); i++) {
        if (mpwc_glob_matches(engine_patterns[i], name)) {
            g_ptr_array_add(ignored, g_steal_pointer(&name));
            return true;
        }
    }
    return mpwc_fail(error, MPWC_ERROR_USAGE,
                     "-D %s: mpwc has no such property; check the spelling, or leave it out", name);
}

static MPWC_CHECKED bool check_agreement(const Settings *settings, const MpwcOptions *options,
                                         GError **error)
{
    const struct {
        Property property;
        bool differs;
        const char *option;
    } pairs[] = {
        {REDUCES, options->reducers > 0 && options->reducers != settings->reduces, "--reducers"},
        {SEPARATOR,
         options->separator != NULL && g_strcmp0(options->separator, settings->separator) != 0,
         "--separator"},
        {COMPRESS, options->codec != NULL && !settings->compress, "--compress"},
        {CODEC, options->codec != NULL && options->codec != settings->codec, "--compress"},
        {CASE_SENSITIVE, options->rules.lowercase && settings->case_sensitive, "--lowercase"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        const char *definition = settings->given[pairs[i].property];
        if (definition != NULL && pairs[i].differs)
            return mpwc_fail(error, MPWC_ERROR_USAGE, "-D %s contradicts %s; leave one of them out",
                             definition, pairs[i].option);
    }
    return true;
}

bool mpwc_hadoop_apply(MpwcOptions *options, GError **error)
{
    Settings settings = {.codec = &mpwc_deflate};
    for (guint i = 0; i < options->definitions->len; i++) {
        if (!define(&settings, options->definitions->pdata[i], options->ignored_properties, error))
            return false;
    }
    if (!check_agreement(&settings, options, error))
        return false;
    if (settings.given[REDUCES] != NULL)
        options->reducers = settings.reduces;
    if (settings.given[SEPARATOR] != NULL)
        options->separator = settings.separator;
    if (settings.given[CASE_SENSITIVE] != NULL)
        options->rules.lowercase = !settings.case_sensitive;
    if (settings.compress && options->codec == NULL)
        options->codec = settings.codec;
    if (settings.ignore_subdirs && !settings.recursive)
        options->selection.subdirs = MPWC_SUBDIRS_IGNORE;
    else if (settings.given[RECURSIVE] != NULL && !settings.recursive)
        options->selection.subdirs = MPWC_SUBDIRS_REFUSE;
    return true;
}
