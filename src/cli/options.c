#include "cli/options.h"

#include "base/error.h"
#include "base/layout.h"
#include "base/uri.h"
#include "cli/conflicts.h"
#include "cli/hadoop.h"
#include "cli/option_table.h"
#include "cli/values.h"
#include "input/transcode.h"
#include "plan/glob.h"

#include <getopt.h>

void mpwc_options_free(MpwcOptions *options)
{
    g_ptr_array_unref(options->inputs);
    g_ptr_array_unref(options->files_from);
    g_ptr_array_unref(options->selection.include);
    g_ptr_array_unref(options->selection.exclude);
    g_ptr_array_unref(options->ignored_properties);
    g_strfreev(options->json_path);
    g_free(options->output);
    g_free(options);
}

static bool add_name_glob(GPtrArray *patterns, const char *glob, GError **error)
{
    if (strchr(glob, '/') != NULL)
        return mpwc_fail(error, MPWC_ERROR_USAGE, "'%s' is matched with names, which hold no /",
                         glob);
    GPtrArray *alternatives = mpwc_glob_alternatives(glob, error);
    if (alternatives != NULL)
        g_ptr_array_extend_and_steal(patterns, alternatives);
    return alternatives != NULL;
}

static bool set_json_field(MpwcOptions *options, const char *path, GError **error)
{
    options->json_path = g_strsplit(path, ".", 0);
    return !g_strv_contains((const char *const *)options->json_path, "") ||
           mpwc_fail(error, MPWC_ERROR_USAGE, "'%s' is not a path such as text or meta.body", path);
}

/* A second one would silently take the place of the first. */
static bool set_once(const char **field, const char *value, GError **error)
{
    bool first = *field == NULL;
    *field = value;
    return first || mpwc_fail(error, MPWC_ERROR_USAGE, "it can be given only once");
}

static void set_flag(MpwcOptions *options, MpwcOptionId id)
{
    options->rules.lowercase |= id == MPWC_OPT_LOWERCASE;
    options->selection.hidden |= id == MPWC_OPT_HIDDEN;
    options->selection.merging |= id == MPWC_OPT_MERGE;
    options->keep_going |= id == MPWC_OPT_KEEP_GOING;
    options->list |= id == MPWC_OPT_LIST;
    options->overwrite |= id == MPWC_OPT_OVERWRITE;
    options->single_file |= id == MPWC_OPT_SINGLE_FILE;
    options->quiet |= id == MPWC_OPT_QUIET;
    options->help |= id == MPWC_OPT_HELP;
    options->version |= id == MPWC_OPT_VERSION;
}

/* `choice` is the index in the option table's list. */
static void set_choice(MpwcOptions *options, MpwcOptionId id, int choice)
{
    static const MpwcCodec *const codecs[] = {&mpwc_gzip, &mpwc_bzip2, &mpwc_zstd, &mpwc_deflate};
    switch (id) {
    case MPWC_OPT_WORDS:
        options->rules.unicode = choice == 1;
        break;
    case MPWC_OPT_ONCE_PER:
        options->once_per_line = choice == 0;
        options->once_per_file = choice == 1;
        break;
    case MPWC_OPT_INVALID_UTF8:
        options->rules.repair = choice == 1;
        break;
    case MPWC_OPT_IO:
        options->read_io = choice == 1;
        break;
    case MPWC_OPT_SORT:
        options->sort = choice == 0 ? MPWC_SORT_WORD : MPWC_SORT_COUNT;
        break;
    case MPWC_OPT_COMPRESS:
        options->codec = codecs[choice];
        break;
    case MPWC_OPT_PROGRESS:
        options->progress = (MpwcProgressStyle)(MPWC_PROGRESS_BAR + choice);
        break;
    default:
        g_assert_not_reached();
    }
}

static bool set_value(MpwcOptions *options, MpwcOptionId id, char *value, GError **error)
{
    uint64_t ngram = 1;
    bool is_utf8 = false, valid = true;
    switch (id) {
    case MPWC_OPT_SKIP:
        return set_once(&options->skip, value, error);
    case MPWC_OPT_STOPWORDS:
        return set_once(&options->stopwords, value, error);
    case MPWC_OPT_DELIMITERS:
        options->delimiters = value;
        return mpwc_parse_characters(value, &options->rules.delimiters, error);
    case MPWC_OPT_NGRAM:
        valid = mpwc_parse_number(value, 1, MPWC_NGRAM_LIMIT, &ngram, error);
        options->rules.ngram = (unsigned)ngram;
        return valid;
    case MPWC_OPT_FILES_FROM:
        g_ptr_array_add(options->files_from, value);
        return true;
    case MPWC_OPT_INCLUDE:
        return add_name_glob(options->selection.include, value, error);
    case MPWC_OPT_EXCLUDE:
        return add_name_glob(options->selection.exclude, value, error);
    case MPWC_OPT_JSON_FIELD:
        return set_once(&options->json_field, value, error) &&
               set_json_field(options, value, error);
    case MPWC_OPT_ENCODING:
        valid = mpwc_encoding_check(value, &is_utf8, error);
        options->encoding = is_utf8 ? NULL : value;
        return valid;
    case MPWC_OPT_REDUCERS:
        return mpwc_parse_number(value, 1, MPWC_PARTS_LIMIT, &options->reducers, error);
    case MPWC_OPT_TOP:
        return mpwc_parse_number(value, 1, UINT64_MAX, &options->top, error);
    case MPWC_OPT_MIN_COUNT:
        return mpwc_parse_number(value, 0, UINT64_MAX, &options->min_count, error);
    case MPWC_OPT_SEPARATOR:
        options->separator = value;
        return true;
    case MPWC_OPT_MEMORY:
        return mpwc_parse_size(value, &options->memory, error) &&
               (options->memory >= MPWC_MEMORY_LEAST ||
                mpwc_fail(error, MPWC_ERROR_USAGE, "'%s' is less than the least, 32M", value));
    case MPWC_OPT_TEMP_DIR:
        options->temp_dir = value;
        return true;
    case MPWC_OPT_STATS:
        options->stats = value;
        return true;
    default:
        g_assert_not_reached();
    }
}

static bool set_option(MpwcOptions *options, MpwcHadoopSettings *hadoop, const MpwcOptionSpec *spec,
                       char *value, GError **error)
{
    if (spec->value == NULL) {
        set_flag(options, spec->id);
        return true;
    }
    if (*value == '\0')
        return mpwc_fail(error, MPWC_ERROR_USAGE, "its value is empty");
    if (spec->id == MPWC_OPT_DEFINE)
        return mpwc_hadoop_define(value, hadoop, options, error);
    if (strchr(spec->value, '|') == NULL)
        return set_value(options, spec->id, value, error);
    int choice = mpwc_parse_choice(value, spec->value, error);
    if (choice >= 0)
        set_choice(options, spec->id, choice);
    return choice >= 0;
}

static const MpwcOptionSpec *find_spec(int id)
{
    for (size_t i = 0; i < mpwc_option_count; i++) {
        if ((int)mpwc_option_table[i].id == id)
            return &mpwc_option_table[i];
    }
    return NULL;
}

static bool reject_option(const char *argument, GError **error)
{
    const MpwcOptionSpec *spec = find_spec(optopt);
    if (spec != NULL)
        return mpwc_fail(error, MPWC_ERROR_USAGE, "--%s %s", spec->name,
                         spec->value != NULL ? "needs a value" : "takes no value");
    if (optopt != 0)
        return mpwc_fail(error, MPWC_ERROR_USAGE, "unknown option -%c; see mpwc --help", optopt);
    return mpwc_fail(error, MPWC_ERROR_USAGE, "unknown option %s; see mpwc --help", argument);
}

/* getopt_long(), not GOptionContext, which cannot parse -Dname=value or -k20. */
static bool parse_arguments(MpwcOptions *options, int argc, char **argv, GError **error)
{
    /* The leading '-' has paths returned in their place, as option 1. */
    g_autoptr(GString) letters = g_string_new("-");
    g_autofree struct option *names = g_new0(struct option, mpwc_option_count + 1);
    for (size_t i = 0; i < mpwc_option_count; i++) {
        const MpwcOptionSpec *spec = &mpwc_option_table[i];
        names[i] = (struct option){spec->name, spec->value != NULL, NULL, (int)spec->id};
        if (spec->id < MPWC_OPT_LONG_ONLY)
            g_string_append_printf(letters, "%c%s", spec->id, spec->value != NULL ? ":" : "");
    }

    MpwcHadoopSettings hadoop = {0};
    for (optind = opterr = 0;;) {
        int next = MAX(optind, 1);
        if (next < argc && g_str_equal(argv[next], "-skip"))
            argv[next] = (char *)"--skip";
        int id = getopt_long(argc, argv, letters->str, names, NULL);
        const MpwcOptionSpec *spec = find_spec(id);
        if (id == -1)
            break;
        if (id == 1) {
            g_ptr_array_add(options->inputs, optarg);
        } else if (spec == NULL) {
            return reject_option(argv[optind - 1], error);
        } else if (!set_option(options, &hadoop, spec, optarg, error)) {
            g_prefix_error(error, id == MPWC_OPT_DEFINE ? "-D " : "--%s: ", spec->name);
            return false;
        }
    }
    while (optind < argc)
        g_ptr_array_add(options->inputs, argv[optind++]);
    mpwc_hadoop_apply(&hadoop, options);
    return true;
}

static bool take_paths(MpwcOptions *options, GError **error)
{
    GPtrArray *paths = options->inputs;
    if (paths->len + MIN(options->files_from->len, 1) < (options->list ? 1 : 2) ||
        (paths->len == 0 && !options->list))
        return mpwc_fail(error, MPWC_ERROR_USAGE,
                         "give at least one INPUT, and an OUTPUT (- for standard output); see mpwc "
                         "--help");
    if (g_ptr_array_find_with_equal_func(paths, "", g_str_equal, NULL))
        return mpwc_fail(error, MPWC_ERROR_USAGE, "an INPUT or OUTPUT is empty");
    if (options->list)
        return true;
    const char *output = g_ptr_array_steal_index(paths, paths->len - 1);
    if (g_str_equal(output, "-"))
        return true;
    options->output = mpwc_local_path(output, error);
    return options->output != NULL;
}

static void fill_defaults(MpwcOptions *options)
{
    if (options->separator == NULL)
        options->separator = "\t";
    if (options->top > 0)
        options->sort = MPWC_SORT_COUNT;
    bool one_stream = options->output == NULL || options->single_file;
    if (one_stream && options->sort == MPWC_SORT_PARTS)
        options->sort = MPWC_SORT_WORD;
    if (options->reducers == 0 && (options->top > 0 || one_stream))
        options->reducers = 1;
    if (options->quiet)
        options->progress = MPWC_PROGRESS_NONE;
    if (options->once_per_file || (options->once_per_line && options->json_path != NULL))
        options->rules.once = MPWC_ONCE_PER_CHUNK;
    else if (options->once_per_line)
        options->rules.once = MPWC_ONCE_PER_LINE;
}

MpwcOptions *mpwc_options_parse(int argc, char **argv, GError **error)
{
    g_autoptr(MpwcOptions) options = g_new0(MpwcOptions, 1);
    options->inputs = g_ptr_array_new();
    options->files_from = g_ptr_array_new();
    options->selection.include = g_ptr_array_new_with_free_func(g_free);
    options->selection.exclude = g_ptr_array_new_with_free_func(g_free);
    options->ignored_properties = g_ptr_array_new_with_free_func(g_free);
    options->rules = (MpwcWordRules){.delimiters = mpwc_char_set(MPWC_WHITESPACE), .ngram = 1};
    if (!parse_arguments(options, argc, argv, error))
        return NULL;
    if (options->help || options->version)
        return g_steal_pointer(&options);
    if (!take_paths(options, error) || !mpwc_check_conflicts(options, error) ||
        (options->codec != NULL && !mpwc_codec_check(options->codec, error)))
        return NULL;
    fill_defaults(options);
    return g_steal_pointer(&options);
}
