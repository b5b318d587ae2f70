#include "cli/arguments.h"

#include <getopt.h>

/* getopt_long() returns this plus its row for a long option. */
#define FIRST_ROW (UCHAR_MAX + 1)

static const MpwcOptionSpec *option_of(int id)
{
    for (size_t row = 0; id < FIRST_ROW && row < mpwc_option_count; row++) {
        if (mpwc_option_table[row].letter == id)
            return &mpwc_option_table[row];
    }
    return id >= FIRST_ROW ? &mpwc_option_table[id - FIRST_ROW] : NULL;
}

GArray *mpwc_arguments_split(int argc, char **argv)
{
    g_autoptr(GArray) longs = g_array_new(TRUE, TRUE, sizeof(struct option));
    g_autoptr(GString) shorts = g_string_new("-:"); /* paths in their place, and no messages */
    for (size_t row = 0; row < mpwc_option_count; row++) {
        const MpwcOptionSpec *it = &mpwc_option_table[row];
        struct option entry = {it->name, mpwc_option_takes_value(it), NULL, FIRST_ROW + (int)row};
        g_array_append_val(longs, entry);
        if (it->letter != 0)
            g_string_append_printf(shorts, entry.has_arg ? "%c:" : "%c", it->letter);
    }

    GArray *arguments = g_array_new(FALSE, FALSE, sizeof(MpwcArgument));
    optind = 0;
    for (int id; (id = getopt_long(argc, argv, shorts->str, (void *)longs->data, NULL)) != -1;) {
        MpwcArgument argument = {option_of(id), optarg};
        if (optarg == NULL)
            argument.value = argument.option != NULL ? "" : argv[optind - 1];
        g_array_append_val(arguments, argument);
    }
    for (int i = optind; i < argc; i++)
        g_array_append_vals(arguments, &(MpwcArgument){NULL, argv[i]}, 1);
    return arguments;
}

GPtrArray *mpwc_arguments_to_read(const GArray *arguments, const MpwcOptions *options)
{
    GPtrArray *names = g_ptr_array_new();
    g_ptr_array_extend(names, options->inputs, NULL, NULL);
    for (guint i = 0; i < arguments->len; i++) {
        const MpwcArgument *argument = &g_array_index(arguments, MpwcArgument, i);
        const MpwcOptionSpec *option = argument->option;
        if (option != NULL && g_strcmp0(option->value, "FILE") == 0 &&
            !g_str_equal(option->name, "stats") && !g_str_equal(option->name, "report"))
            g_ptr_array_add(names, (void *)argument->value);
    }
    return names;
}
