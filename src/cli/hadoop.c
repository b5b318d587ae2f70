#include "cli/hadoop.h"

#include "base/error.h"
#include "base/layout.h"
#include "cli/values.h"
#include "plan/glob.h"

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

static bool parse_boolean(const char *text, bool *value, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);
    int choice = mpwc_parse_choice(lower, "false|true", error);
    *value = choice == 1;
    return choice >= 0;
}

static bool parse_codec(const char *text, const MpwcCodec **codec, GError **error)
{
    static const char package[] = "org.apache.hadoop.io.compress.";
    static const MpwcCodec *const codecs[] = {&mpwc_deflate, &mpwc_deflate, &mpwc_gzip, &mpwc_bzip2,
                                              &mpwc_zstd};
    int choice =
        mpwc_parse_choice(text + (g_str_has_prefix(text, package) ? strlen(package) : 0),
                          "DefaultCodec|DeflateCodec|GzipCodec|BZip2Codec|ZStandardCodec", error);
    *codec = choice >= 0 ? codecs[choice] : NULL;
    return choice >= 0;
}

static bool set(Property property, const char *value, MpwcHadoopSettings *settings,
                MpwcOptions *options, GError **error)
{
    bool sensitive;
    switch (property) {
    case REDUCES:
        return mpwc_parse_number(value, 1, MPWC_PARTS_LIMIT, &options->reducers, error);
    case SEPARATOR:
        options->separator = *value != '\0' ? value : NULL;
        return true;
    case COMPRESS:
        return parse_boolean(value, &settings->compress, error);
    case CODEC:
        return parse_codec(value, &settings->codec, error);
    case RECURSIVE:
        settings->recursion_given = true;
        return parse_boolean(value, &settings->recursive, error);
    case IGNORE_SUBDIRS:
        return parse_boolean(value, &settings->ignore_subdirs, error);
    default:
        if (!parse_boolean(value, &sensitive, error))
            return false;
        options->rules.lowercase = !sensitive;
        return true;
    }
}

bool mpwc_hadoop_define(const char *definition, MpwcHadoopSettings *settings, MpwcOptions *options,
                        GError **error)
{
    const char *equals = strchr(definition, '=');
    if (equals == NULL)
        return mpwc_fail(error, MPWC_ERROR_USAGE, "'%s' is not NAME=VALUE", definition);
    g_autofree char *name = g_strndup(definition, (size_t)(equals - definition));
    for (Property property = 0; property < PROPERTIES; property++) {
        if (!g_strv_contains(names[property], name))
            continue;
        bool parsed = set(property, equals + 1, settings, options, error);
        g_prefix_error(error, "%s: ", name);
        return parsed;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(engine_patterns); i++) {
        if (mpwc_glob_matches(engine_patterns[i], name)) {
            g_ptr_array_add(options->ignored_properties, g_steal_pointer(&name));
            return true;
        }
    }
    return mpwc_fail(error, MPWC_ERROR_USAGE,
                     "%s: mpwc has no such property; check the spelling, or leave it out", name);
}

void mpwc_hadoop_apply(const MpwcHadoopSettings *settings, MpwcOptions *options)
{
    if (settings->compress && options->codec == NULL)
        options->codec = settings->codec != NULL ? settings->codec : &mpwc_deflate;
    if (settings->ignore_subdirs && !settings->recursive)
        options->selection.subdirs = MPWC_SUBDIRS_IGNORE;
    else if (settings->recursion_given && !settings->recursive)
        options->selection.subdirs = MPWC_SUBDIRS_REFUSE;
}
