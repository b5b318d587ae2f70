#include "cli/option_table.h"

#include "codec/codec.h"
#include "comm/comm.h"
#include "kernel/kernel.h"

#include <stdio.h>

#define HELP_COLUMN 34

const MpwcOptionSpec mpwc_option_table[] = {
    {MPWC_OPT_LOWERCASE, "lowercase", NULL, "Unicode lower case", "Words"},
    {MPWC_OPT_SKIP, "skip", "FILE", "delete matches of the patterns in FILE", NULL},
    {MPWC_OPT_DELIMITERS, "delimiters", "CHARS", "more ASCII characters that end a word", NULL},
    {MPWC_OPT_WORDS, "words", "whitespace|unicode", "split at white space, or at word boundaries",
     NULL},
    {MPWC_OPT_STOPWORDS, "stopwords", "FILE", "leave out the words in FILE", NULL},
    {MPWC_OPT_NGRAM, "ngram", "N", "count runs of N words (1 to 16) within a line", NULL},
    {MPWC_OPT_ONCE_PER, "once-per", "line|file", "count a word once for each that holds it", NULL},

    {MPWC_OPT_FILES_FROM, "files-from", "FILE", "more inputs, one a line", "Inputs"},
    {MPWC_OPT_INCLUDE, "include", "GLOB", "in directories, read only files so named", NULL},
    {MPWC_OPT_EXCLUDE, "exclude", "GLOB", "in directories, pass over files so named", NULL},
    {MPWC_OPT_HIDDEN, "hidden", NULL, "also read names that start with _ or .", NULL},
    {MPWC_OPT_JSON_FIELD, "json-field", "PATH", "count this field of JSON Lines", NULL},
    {MPWC_OPT_MERGE, "merge", NULL, "add up earlier outputs", NULL},
    {MPWC_OPT_ENCODING, "encoding", "NAME", "convert from NAME to UTF-8", NULL},
    {MPWC_OPT_INVALID_UTF8, "invalid-utf8", "keep|replace", "keep bad bytes, or write U+FFFD",
     NULL},
    {MPWC_OPT_KEEP_GOING, "keep-going", NULL, "go on past bad input, and list it in _SKIPPED",
     NULL},
    {MPWC_OPT_IO, "io", "mmap|read", "map large files, or read them", NULL},
    {MPWC_OPT_LIST, "list", NULL, "only print each input file's size and path", NULL},

    {MPWC_OPT_REDUCERS, "reducers", "N", "write N part files (default: one a rank)", "Output"},
    {MPWC_OPT_SORT, "sort", "word|count", "one order across all parts", NULL},
    {MPWC_OPT_TOP, "top", "K", "only the K most frequent words", NULL},
    {MPWC_OPT_MIN_COUNT, "min-count", "N", "leave out rarer words", NULL},
    {MPWC_OPT_SEPARATOR, "separator", "TEXT", "in place of the tab", NULL},
    {MPWC_OPT_COMPRESS, "compress", "gzip|bzip2|zstd|deflate", "compress the parts", NULL},
    {MPWC_OPT_SINGLE_FILE, "single-file", NULL, "OUTPUT is one file, not a directory", NULL},
    {MPWC_OPT_OVERWRITE, "overwrite", NULL, "replace an earlier result in OUTPUT", NULL},

    {MPWC_OPT_MEMORY, "memory", "SIZE", "budget for each rank, such as 512M or 4G", "Running"},
    {MPWC_OPT_TEMP_DIR, "temp-dir", "DIR", "where counts spill past the budget", NULL},
    {MPWC_OPT_STATS, "stats", "FILE", "write the job's figures as JSON", NULL},
    {MPWC_OPT_PROGRESS, "progress", "bar|lines|none", "how to show progress", NULL},
    {MPWC_OPT_QUIET, "quiet", NULL, "print only errors", NULL},
    {MPWC_OPT_DEFINE, "define", "NAME=VALUE", "set an option by Hadoop's name for it", NULL},
    {MPWC_OPT_HELP, "help", NULL, "print this help", NULL},
    {MPWC_OPT_VERSION, "version", NULL, "print the version", NULL},
};

const size_t mpwc_option_count = G_N_ELEMENTS(mpwc_option_table);

void mpwc_print_help(void)
{
    printf("Usage: mpwc [OPTION...] INPUT... OUTPUT\n"
           "       mpirun -np 16 mpwc [OPTION...] INPUT... OUTPUT\n\n"
           "Counts words exactly, and writes what Hadoop's WordCount would.\n"
           "An INPUT is a file, directory, quoted glob or pipe, compressed or not, or - for\n"
           "standard input. OUTPUT is a new directory, or - for standard output.\n");
    for (size_t i = 0; i < mpwc_option_count; i++) {
        const MpwcOptionSpec *spec = &mpwc_option_table[i];
        if (spec->heading != NULL)
            printf("\n%s:\n", spec->heading);
        int width = spec->id < MPWC_OPT_LONG_ONLY ? printf("  -%c, ", spec->id) : printf("      ");
        width += printf("--%s", spec->name);
        if (spec->value != NULL)
            width += printf(" %s", spec->value);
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
    const MpwcCodec *codecs[] = {&mpwc_gzip, &mpwc_deflate, &mpwc_zstd, &mpwc_bzip2, &mpwc_xz};
    mpwc_kernels(kernels);
    printf("mpwc " MPWC_VERSION "\nmpi: %s\nkernels:", mpwc_comm_library);
    for (size_t i = 0; kernels[i] != NULL; i++)
        printf(" %s", kernels[i]->name);
    printf("\nformats:");
    for (size_t i = 0; i < G_N_ELEMENTS(codecs); i++) {
        if (mpwc_codec_check(codecs[i], NULL))
            printf(" %s", codecs[i]->name);
    }
    printf("\n");
}
