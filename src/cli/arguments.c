/* With getopt_long(), as GOptionContext cannot parse -Dname=value or -k20. */
#include "cli/arguments.h"

#include "cli/option_table.h"

#include <getopt.h>
#include <limits.h>

/* After a '-' at the start of its letters, getopt_long() returns paths in their place, as this. */
#define PATH_ID 1

/* What getopt_long() returns for a row of the table: its letter, or a number past all letters. */
static int id_of(size_t row)
{
    char letter = mpwc_option_table[row].letter;
    return letter != 0 ? letter : UCHAR_MAX + 1 + (int)row;
}

static const MpwcOptionSpec *find_spec(int id)
{
    for (size_t row = 0; row < mpwc_option_count; row++) {
        if (id_of(row) == id)
            return &mpwc_option_table[row];
    }
    return NULL;
}

/* The options that "--NAME" or "--NAME=VALUE" could be short for. */
static char *list_completions(const char *word)
{
    g_autofree char *start = g_strndup(word + 2, strcspn(word + 2, "="));
    GString *list = g_string_new(NULL);
    for (size_t row = 0; *start != '\0' && row < mpwc_option_count; row++) {
        const char *name = mpwc_option_table[row].name;
        if (g_str_has_prefix(name, start))
            g_string_append_printf(list, "%s--%s", list->len > 0 ? " or " : "", name);
    }
    return g_string_free(list, FALSE);
}

/* For the word that getopt_long() has just refused. */
static char *describe_mistake(const char *word)
{
    const MpwcOptionSpec *spec = find_spec(optopt);
    if (spec != NULL)
        return g_strdup_printf("--%s %s", spec->name,
                               mpwc_option_takes_value(spec) ? "needs a value" : "takes no value");
    if (optopt != 0)
        return g_strdup_printf("unknown option -%c; see mpwc --help", optopt);
    g_autofree char *completions = list_completions(word);
    if (*completions != '\0')
        return g_strdup_printf("%s could be %s; write it in full", word, completions);
    return g_strdup_printf("unknown option %s; see mpwc --help", word);
}

static void clear_argument(gpointer argument)
{
    g_free(((MpwcArgument *)argument)->mistake);
}

GArray *mpwc_arguments_split(int argc, char *const *argv)
{
    g_autoptr(GString) letters = g_string_new("-");
    g_autofree struct option *names = g_new0(struct option, mpwc_option_count + 1);
    for (size_t row = 0; row < mpwc_option_count; row++) {
        const MpwcOptionSpec *spec = &mpwc_option_table[row];
        const bool takes_value = mpwc_option_takes_value(spec);
        names[row] = (struct option){spec->name, takes_value, NULL, id_of(row)};
        if (spec->letter != 0)
            g_string_append_printf(letters, "%c%s", spec->letter, takes_value ? ":" : "");
    }
    g_autofree char **words = g_new0(char *, (size_t)argc + 1);
    memcpy((void *)words, (const void *)argv, (size_t)argc * sizeof *argv);
    GArray *arguments = g_array_new(FALSE, FALSE, sizeof(MpwcArgument));
    g_array_set_clear_func(arguments, clear_argument);
    for (optind = opterr = 0;;) {
        /* Hadoop's tutorial spells it with one dash. */
        const int next = MAX(optind, 1);
        if (next < argc && g_str_equal(words[next], "-skip"))
            words[next] = (char *)"--skip";
        const int id = getopt_long(argc, words, letters->str, names, NULL);
        if (id == -1)
            break;
        MpwcArgument argument = {find_spec(id), optarg};
        if (argument.option == NULL && id != PATH_ID)
            argument = (MpwcArgument){NULL, words[optind - 1], describe_mistake(words[optind - 1])};
        g_array_append_val(arguments, argument);
    }
    for (int i = optind; i < argc; i++)
        g_array_append_vals(arguments, &(MpwcArgument){NULL, argv[i]}, 1);
    return arguments;
}
