#include "cli/options.h"

#include "base/error.h"
#include "base/uri.h"
#include "cli/arguments.h"
#include "cli/conflicts.h"
#include "cli/hadoop.h"
#include "cli/option_table.h"

void mpwc_options_free(MpwcOptions *options)
{
    g_ptr_array_unref(options->inputs);
    g_ptr_array_unref(options->files_from);
    g_ptr_array_unref(options->selection.include);
    g_ptr_array_unref(options->selection.exclude);
    g_ptr_array_unref(options->definitions);
    g_ptr_array_unref(options->ignored_properties);
    g_string_chunk_free(options->strings);
    g_ptr_array_unref(options->fields.json_paths);
    g_ptr_array_unref(options->fields.columns);
    g_free(options->output);
    g_strfreev(options->command);
    g_free(options);
}

/* `earlier` is the value that the option was given before, or NULL. */
static MPWC_CHECKED bool set_option(MpwcOptions *options, const MpwcOptionSpec *spec,
                                    const char *value, const char *earlier, GError **error)
{
    if (value != NULL && *value == '\0')
        return mpwc_fail(error, MPWC_ERROR_USAGE, "its value is empty");
    if (earlier == NULL || spec->repeat != MPWC_REPEAT_REFUSED)
        return spec->store(options, spec, value, error);
    return g_strcmp0(value, earlier) == 0 ||
           mpwc_fail(error, MPWC_ERROR_USAGE,
                     "it can be given only once; choose between '%s' and '%s'", earlier, value);
}

static MPWC_CHECKED bool apply_arguments(MpwcOptions *options, const GArray *arguments,
                                         GError **error)
{
    g_autofree const char **given = g_new0(const char *, mpwc_option_count);
    for (guint i = 0; i < arguments->len; i++) {
        const MpwcArgument *argument = &g_array_index(arguments, MpwcArgument, i);
        const MpwcOptionSpec *spec = argument->option;
        if (argument->mistake != NULL)
            return mpwc_fail(error, MPWC_ERROR_USAGE, "%s", argument->mistake);
        if (spec == NULL) {
            g_ptr_array_add(options->inputs, (char *)argument->value);
            continue;
        }
        const char **earlier = &given[spec - mpwc_option_table];
        if (!set_option(options, spec, argument->value, *earlier, error)) {
            g_prefix_error(error, "--%s: ", spec->name);
            return false;
        }
        *earlier = argument->value;
    }
    return mpwc_hadoop_apply(options, error);
}

static MPWC_CHECKED bool take_paths(MpwcOptions *options, GError **error)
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
    if (options->format == NULL)
        options->format = &mpwc_tsv_rows;
    options->implies_repair = options->format != &mpwc_tsv_rows && !options->rules.repair;
    options->rules.repair |= options->implies_repair;
    if (options->top > 0)
        options->sort = MPWC_SORT_COUNT;
    bool one_stream = options->output == NULL || options->single_file;
    if (one_stream && options->sort == MPWC_SORT_PARTS)
        options->sort = MPWC_SORT_WORD;
    if (options->reducers == 0 && (options->top > 0 || one_stream))
        options->reducers = 1;
    if (options->quiet)
        options->progress = MPWC_PROGRESS_NONE;
    if (options->rules.lines)
        options->rules.delimiters = mpwc_line_ends;
}

MpwcOptions *mpwc_options_parse(int argc, char *const *argv, GError **error)
{
    g_autoptr(MpwcOptions) options = g_new0(MpwcOptions, 1);
    options->command = g_new0(char *, (size_t)argc + 1);
    for (int i = 0; i < argc; i++)
        options->command[i] = g_strdup(argv[i]);
    options->inputs = g_ptr_array_new();
    options->fields = (MpwcFields){g_ptr_array_new(), g_ptr_array_new()};
    options->files_from = g_ptr_array_new();
    options->selection.include = g_ptr_array_new_with_free_func(g_free);
    options->selection.exclude = g_ptr_array_new_with_free_func(g_free);
    options->definitions = g_ptr_array_new();
    options->strings = g_string_chunk_new(64);
    options->ignored_properties = g_ptr_array_new_with_free_func(g_free);
    options->rules =
        (MpwcWordRules){.delimiters = mpwc_char_set(MPWC_WHITESPACE), .ngram = 1, .least_ngram = 1};
    g_autoptr(GArray) arguments = mpwc_arguments_split(argc, argv);
    if (!apply_arguments(options, arguments, error))
        return NULL;
    if (options->help || options->version)
        return g_steal_pointer(&options);
    if (!take_paths(options, error) || !mpwc_check_conflicts(options, error) ||
        (options->codec != NULL && !mpwc_codec_check(options->codec, error)))
        return NULL;
    fill_defaults(options);
    return g_steal_pointer(&options);
}

GPtrArray *mpwc_options_lists(const MpwcOptions *options)
{
    GPtrArray *names = g_ptr_array_copy(options->files_from, NULL, NULL);
    const char *const single[] = {options->skip, options->stopwords, options->only};
    for (size_t i = 0; i < G_N_ELEMENTS(single); i++) {
        if (single[i] != NULL)
            g_ptr_array_add(names, (char *)single[i]);
    }
    return names;
}

GPtrArray *mpwc_options_reads(const MpwcOptions *options)
{
    GPtrArray *names = g_ptr_array_copy(options->inputs, NULL, NULL);
    g_ptr_array_extend_and_steal(names, mpwc_options_lists(options));
    return names;
}
