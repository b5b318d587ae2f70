#include "cli/uniform.h"

#include "base/error.h"
#include "base/uri.h"
#include "cli/arguments.h"
#include "comm/descriptors.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unicode/uversion.h>
#include <unistd.h>

/* Each rank adds a hash of each. New ones go at the end, where there is room. */
enum {
    VERSION,
    FORMATS,
    ICU,
    SIZES,
    COMMAND_LINE,
    DIRECTORY_PATH,
    DIRECTORY_INODE,
    STDIN_FILE,
    OWN_STDIN_FILES, /* not a hash: how many ranks other than 0 have one */
    WRONG_COMMANDS,  /* nor this: how many ranks have a wrong command line */
    OWN_STDIN_PIPES, /* nor this: how many ranks other than 0 have one */
    SLOTS = 16,
};

static uint64_t hash_text(const char *text, uint64_t seed)
{
    return mpwc_bytes_hash((MpwcBytes){(const uint8_t *)text, strlen(text) + 1}, seed);
}

static uint64_t hash_formats(void)
{
    uint64_t hash = 0;
    for (const MpwcCodec *const *codec = mpwc_codecs; *codec != NULL; codec++) {
        if (mpwc_codec_check(*codec, NULL))
            hash = hash_text((*codec)->name, hash);
    }
    return hash;
}

static uint64_t hash_icu(void)
{
    UVersionInfo version;
    u_getVersion(version);
    return mpwc_bytes_hash((MpwcBytes){version, sizeof version}, 0);
}

static uint64_t hash_command_line(const GArray *arguments)
{
    uint64_t hash = 0;
    for (guint i = 0; i < arguments->len; i++) {
        const MpwcArgument *argument = &g_array_index(arguments, MpwcArgument, i);
        const MpwcOptionSpec *option = argument->option;
        if (option != NULL && option->per_rank)
            continue;
        hash = hash_text(option != NULL ? option->name : "", hash);
        hash = hash_text(argument->value != NULL ? argument->value : "", hash);
    }
    return hash;
}

/* Leaves out the device, whose number differs from node to node. */
static uint64_t hash_inode(const struct stat *status)
{
    const int64_t fields[] = {(int64_t)status->st_ino, status->st_ctim.tv_sec,
                              status->st_ctim.tv_nsec};
    return mpwc_bytes_hash((MpwcBytes){(const uint8_t *)fields, sizeof fields}, 0);
}

static gboolean is_relative(gconstpointer name, G_GNUC_UNUSED gconstpointer unused)
{
    g_autofree char *path = mpwc_local_path(name, NULL);
    return path != NULL && !g_path_is_absolute(path) && !g_str_equal(path, "-");
}

static gboolean is_stdin(gconstpointer name, G_GNUC_UNUSED gconstpointer unused)
{
    return mpwc_descriptor_named(name) == STDIN_FILENO;
}

/* It matters for what every rank opens: OUTPUT, the INPUTs, and those that a list may name. */
static void describe_directory(const MpwcOptions *options, uint64_t *slots)
{
    if (options->files_from->len == 0 &&
        (options->output == NULL || g_path_is_absolute(options->output)) &&
        !g_ptr_array_find_with_equal_func(options->inputs, NULL, is_relative, NULL))
        return;
    g_autofree char *path = realpath(".", NULL);
    struct stat status;
    slots[DIRECTORY_PATH] = hash_text(path != NULL ? path : "", 0);
    slots[DIRECTORY_INODE] = stat(".", &status) == 0 ? hash_inode(&status) : slots[DIRECTORY_PATH];
}

/* Only rank 0 reads standard input, so a different one on another rank would go uncounted. */
static void describe_stdin(const MpwcOptions *options, const MpwcComm *comm, uint64_t *slots)
{
    const bool other = mpwc_comm_rank(comm) != 0;
    g_autoptr(GPtrArray) names = mpwc_options_reads(options);
    struct stat status;
    if (!g_ptr_array_find_with_equal_func(names, NULL, is_stdin, NULL))
        return;
    slots[OWN_STDIN_PIPES] = other && mpwc_launch_has_own_pipe(mpwc_comm_launch(comm));
    if (fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode)) {
        slots[STDIN_FILE] = hash_inode(&status);
        slots[OWN_STDIN_FILES] = other;
    }
}

static MPWC_CHECKED bool judge(const bool *differs, const uint64_t *sums, GError **error)
{
    const char *build = differs[VERSION]   ? "versions of mpwc"
                        : differs[FORMATS] ? "formats built in"
                        : differs[ICU]     ? "versions of ICU"
                                           : NULL;
    if (build != NULL)
        return mpwc_fail(error, MPWC_ERROR_FAILED,
                         "the ranks have different %s; install one build, with the same libraries, "
                         "on every node",
                         build);
    if (differs[COMMAND_LINE])
        return mpwc_fail(
            error, MPWC_ERROR_USAGE,
            "the ranks have different command lines, where only --temp-dir and --memory may "
            "differ; give every rank all the INPUTs, and mpwc will share them out");
    if (differs[SIZES])
        return mpwc_fail(
            error, MPWC_ERROR_FAILED,
            "the ranks have different values of MPWC_SIZES; set it for all or for none");
    if (sums[WRONG_COMMANDS] > 0) /* the rest is unknown there, and that rank has more to say */
        return true;
    /* Nodes may mount one directory in different places, or hold copies of it in one place. */
    if (differs[DIRECTORY_PATH] && differs[DIRECTORY_INODE])
        return mpwc_fail(
            error, MPWC_ERROR_FAILED,
            "the ranks have different working directories, so relative paths would name "
            "different files; start them all in one directory that every node sees");
    if (sums[OWN_STDIN_PIPES] > 0)
        return mpwc_fail(
            error, MPWC_ERROR_FAILED,
            "each rank has a pipe of its own as standard input, and only the first would "
            "be counted; pipe into the launcher, or give files or a named pipe as INPUTs");
    return !differs[STDIN_FILE] || sums[OWN_STDIN_FILES] == 0 ||
           mpwc_fail(
               error, MPWC_ERROR_FAILED,
               "the ranks have different files as standard input, and only the first would be "
               "counted; give every rank all the files as INPUTs");
}

bool mpwc_check_uniform(const GArray *arguments, const MpwcOptions *options, MpwcComm *comm,
                        GError **error)
{
    const uint32_t ranks = mpwc_comm_size(comm);
    if (ranks == 1)
        return true;
    const char *sizes = g_getenv("MPWC_SIZES");
    uint64_t mine[SLOTS] = {
        [VERSION] = hash_text(MPWC_VERSION, 0),
        [FORMATS] = hash_formats(),
        [ICU] = hash_icu(),
        [SIZES] = hash_text(sizes != NULL ? sizes : "", 0),
        [COMMAND_LINE] = hash_command_line(arguments),
        [WRONG_COMMANDS] = options == NULL,
    };
    if (options != NULL && !options->help && !options->version) {
        describe_directory(options, mine);
        describe_stdin(options, comm, mine);
    }

    /* Unless all hashes are equal, none is their mean, so every rank reaches the same verdict. */
    uint64_t sums[SLOTS];
    bool differs[SLOTS];
    memcpy(sums, mine, sizeof sums);
    mpwc_comm_sum(comm, sums, SLOTS);
    for (size_t i = 0; i < SLOTS; i++)
        differs[i] = sums[i] != mine[i] * ranks;
    return judge(differs, sums, error);
}
