#include "cli/option_table.h"

#include "comm/comm.h"
#include "kernel/kernel.h"
#include "result/layout.h"

#include <stdio.h>

#define HELP_COLUMN 34

// clang-format off
#define MEMBER(name) (((MpwcOptions *)NULL)->name)
#define FIELD(name)  {offsetof(MpwcOptions, name), sizeof MEMBER(name)}

/* How an option is stored. _Generic lets only a field of the right type compile. */
#define FLAG(name)   _Generic(MEMBER(name), bool: mpwc_store_flag), .field = FIELD(name)
#define TEXT(name)   _Generic(MEMBER(name), const char *: mpwc_store_text), .field = FIELD(name)
#define LIST(name, store) \
    _Generic(MEMBER(name), GPtrArray *: (store)), MPWC_REPEAT_ADDS, \
    .field = {offsetof(MpwcOptions, name), sizeof(gpointer)}
#define NUMBER(name, from, to) \
    _Generic(MEMBER(name), unsigned: mpwc_store_number, uint64_t: mpwc_store_number), \
    .field = FIELD(name), .least = (from), .most = (to)
#define CHOICES(...) \
    mpwc_store_choice, .choices = (const MpwcChoice[]){__VA_ARGS__, {0}}, \
    .list_values = mpwc_list_choices

const MpwcOptionSpec mpwc_option_table[] = {
    {"lowercase", 'i', NULL, "Unicode lower case", FLAG(rules.lowercase),
     .heading = "Common options"},
    {"words", 0, NULL, "split at white space, word boundaries or lines",
     CHOICES({"whitespace", FIELD(rules.unicode), false}, {"unicode", FIELD(rules.unicode), true},
             {"lines", FIELD(rules.lines), true})},
    {"stopwords", 0, "FILE", "leave out the words in FILE", TEXT(stopwords)},
    {"ngram", 'n', "N[-M]", "count runs of N words, or of N to M (1 to 16)", mpwc_store_orders},
    {"json-field", 0, "PATH", "count this field of JSON records",
     LIST(fields.json_paths, mpwc_store_json_field)},
    {"column", 0, "NAME", "count this column of Parquet or CSV",
     LIST(fields.columns, mpwc_store_item)},
    {"by", 0, "GROUP", "count each file, dir or field's value apart", mpwc_store_by},
    {"sort", 0, NULL, "one order across all parts",
     CHOICES({"word", FIELD(sort), MPWC_SORT_WORD}, {"count", FIELD(sort), MPWC_SORT_COUNT})},
    {"top", 'k', "K", "only the K most frequent words", NUMBER(top, 1, UINT64_MAX)},
    {"min-count", 0, "N", "leave out rarer words", NUMBER(min_count, 0, UINT64_MAX)},
    {"format", 0, NULL, "for Hadoop, for programs, or for spreadsheets",
     mpwc_store_format, .list_values = mpwc_list_formats},
    {"single-file", 0, NULL, "OUTPUT is one file, not a directory", FLAG(single_file)},
    {"overwrite", 'f', NULL, "replace an earlier result in OUTPUT", FLAG(overwrite)},
    {"report", 0, "FILE", "write a web page of the counts and the job", TEXT(report)},

    {"skip", 0, "FILE", "delete matches of the patterns in FILE", TEXT(skip),
     .heading = "Words"},
    {"delimiters", 0, "CHARS", "more ASCII characters that end a word",
     mpwc_store_delimiters, MPWC_REPEAT_ADDS},
    {"locale", 0, "TAG", "that language's lower case and boundaries", TEXT(rules.locale)},
    {"span", 0, NULL, "what a run may not cross",
     CHOICES({"sentence", FIELD(rules.span), MPWC_SPAN_SENTENCE},
             {"line", FIELD(rules.span), MPWC_SPAN_LINE},
             {"paragraph", FIELD(rules.span), MPWC_SPAN_PARAGRAPH},
             {"record", FIELD(rules.span), MPWC_SPAN_RECORD})},
    {"markers", 0, NULL, "put <s> and </s> around each span", FLAG(rules.markers)},
    {"only", 0, "FILE", "count only the words or runs in FILE", TEXT(only)},
    {"once-per", 0, NULL, "count a word once for each that holds it",
     CHOICES({"line", FIELD(rules.once), MPWC_ONCE_PER_LINE},
             {"file", FIELD(rules.once), MPWC_ONCE_PER_FILE})},

    {"files-from", 0, "FILE", "more inputs, one a line",
     LIST(files_from, mpwc_store_item), .heading = "Inputs"},
    {"include", 0, "GLOB", "in directories, read only files so named",
     LIST(selection.include, mpwc_store_glob)},
    {"exclude", 0, "GLOB", "in directories, pass over what is so named",
     LIST(selection.exclude, mpwc_store_glob)},
    {"hidden", 0, NULL, "also read names that start with _ or .", FLAG(selection.hidden)},
    {"merge", 0, NULL, "add up earlier outputs", FLAG(selection.merging)},
    {"encoding", 0, "NAME", "convert from NAME to UTF-8", mpwc_store_encoding},
    {"invalid-utf8", 0, NULL, "keep bad bytes, or write U+FFFD",
     CHOICES({"keep", FIELD(keeps_invalid), true}, {"replace", FIELD(rules.repair), true})},
    {"keep-going", 0, NULL, "go on past bad input, and list it in _SKIPPED", FLAG(keep_going)},
    {"io", 0, NULL, "map large files, or read them",
     CHOICES({"auto", FIELD(io), MPWC_IO_AUTO}, {"mmap", FIELD(io), MPWC_IO_MMAP},
             {"read", FIELD(io), MPWC_IO_READ}),
     .repeat = MPWC_REPEAT_REPLACES},
    {"list", 0, NULL, "only print each input file's size and path", FLAG(list)},

    {"reducers", 'r', "N", "write N part files (default: one a rank)",
     NUMBER(reducers, 1, MPWC_PARTS_LIMIT), .heading = "Output"},
    {"separator", 0, "TEXT", "in place of the tab", mpwc_store_separator},
    {"compress", 0, NULL, "compress the parts", mpwc_store_codec, .list_values = mpwc_list_codecs},

    {"memory", 'S', "SIZE", "budget for each rank, such as 512M or 4G",
     mpwc_store_memory, MPWC_REPEAT_REPLACES, .heading = "Running", .per_rank = true},
    {"temp-dir", 'T', "DIR", "where counts spill past the budget",
     TEXT(temp_dir), .repeat = MPWC_REPEAT_REPLACES, .per_rank = true},
    {"stats", 0, "FILE", "write the job's figures as JSON", TEXT(stats)},
    {"progress", 0, NULL, "how to show progress",
     CHOICES({"bar", FIELD(progress), MPWC_PROGRESS_BAR},
             {"lines", FIELD(progress), MPWC_PROGRESS_LINES},
             {"none", FIELD(progress), MPWC_PROGRESS_NONE}),
     .repeat = MPWC_REPEAT_REPLACES},
    {"quiet", 'q', NULL, "print only errors", FLAG(quiet)},
    {"define", 'D', "NAME=VALUE", "set an option by Hadoop's name for it",
     LIST(definitions, mpwc_store_item)},
    {"help", 'h', NULL, "print this help", FLAG(help)},
    {"version", 0, NULL, "print the version", FLAG(version)},
};
// clang-format on

const size_t mpwc_option_count = G_N_ELEMENTS(mpwc_option_table);

void mpwc_print_help(void)
{
    printf("Usage: mpwc [OPTION...] INPUT... OUTPUT\n"
           "       mpirun -np 16 mpwc [OPTION...] INPUT... OUTPUT\n\n"
           "Counts words exactly, and writes what Hadoop's WordCount would.\n"
           "An INPUT is a file, directory, archive, quoted glob or pipe, compressed or not,\n"
           "or - for standard input. OUTPUT is a new directory, or - for standard output.\n");
    for (size_t i = 0; i < mpwc_option_count; i++) {
        const MpwcOptionSpec *spec = &mpwc_option_table[i];
        if (spec->heading != NULL)
            printf("\n%s:\n", spec->heading);
        int width = spec->letter != 0 ? printf("  -%c, ", spec->letter) : printf("      ");
        width += printf("--%s", spec->name);
        g_autofree char *values = spec->list_values != NULL ? spec->list_values(spec) : NULL;
        if (mpwc_option_takes_value(spec))
            width += printf(" %s", values != NULL ? values : spec->value);
        if (width + 2 > HELP_COLUMN)
            width = printf("\n") - 1;
        printf("%*s%s\n", HELP_COLUMN - width, "", spec->help);
    }
    printf("\nExit status: 0 for success, 1 for a failed job, 2 for a wrong command line.\n"
           "The manual: man mpwc\n");
}

void mpwc_print_version(void)
{
    const MpwcKernel *kernels[MPWC_KERNELS_MAX];
    mpwc_kernels(kernels);
    printf("mpwc " MPWC_VERSION "\nmpi: %s\nkernels:", mpwc_comm_library);
    for (size_t i = 0; kernels[i] != NULL; i++)
        printf(" %s", kernels[i]->name);
    printf("\nformats:");
    for (const MpwcCodec *const *codec = mpwc_codecs; *codec != NULL; codec++) {
        if ((*codec)->decoder.open != NULL)
            printf(" %s", (*codec)->name);
    }
    printf("\n");
}
