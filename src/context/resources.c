#include "context/resources.h"

#include "base/error.h"
#include "base/filesystem.h"
#include "cli/values.h"
#include "comm/launch.h"
#include "output/paths.h"
#include "shuffle/exchange.h"
#include "stream/stream.h"

#include <sys/resource.h>
#include <unistd.h>

/* What a rank needs beside its budget: MPI, the libraries, the window and the decoders. */
#define OVERHEAD (48 * MPWC_MIB)

#define OUTBOX_LEAST  MPWC_KIB
#define OUTBOX_MOST   MPWC_MIB
#define EXCHANGE_MOST (1024 * MPWC_MIB) /* MPI's offsets are int */
#define SHARING_MOST  (16 * MPWC_MIB)
#define RELAY_MOST    (64 * MPWC_MIB)

/* Slurm puts the limit on a parent of the task's own group. */
static uint64_t least_upwards(const char *root, const char *mount, const char *group,
                              const char *file)
{
    g_autofree char *path = g_build_filename(root, "sys/fs/cgroup", mount, group, file, NULL);
    g_autofree char *text = NULL, *parent = g_path_get_dirname(group);
    uint64_t limit = UINT64_MAX;
    if (g_file_get_contents(path, &text, NULL, NULL) && g_ascii_isdigit(*text))
        limit = g_ascii_strtoull(text, NULL, 10);
    uint64_t above = g_str_equal(parent, group) ? limit : least_upwards(root, mount, parent, file);
    return MIN(limit, above);
}

uint64_t mpwc_cgroup_limit(const char *root)
{
    g_autofree char *path = g_build_filename(root, "proc/self/cgroup", NULL), *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return UINT64_MAX;
    uint64_t least = UINT64_MAX;
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    for (char **line = lines; *line != NULL; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3); /* id, controllers, group */
        uint64_t limit = UINT64_MAX;
        if (g_strv_length(fields) == 3 && *fields[1] == '\0')
            limit = least_upwards(root, "", fields[2], "memory.max");
        else if (g_strv_length(fields) == 3 && strstr(fields[1], "memory") != NULL)
            limit = least_upwards(root, fields[1], fields[2], "memory.limit_in_bytes");
        least = MIN(least, limit);
    }
    return least;
}

size_t mpwc_default_memory(uint32_t node_ranks)
{
    uint64_t node = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t slurm = mpwc_env_number("SLURM_MEM_PER_NODE"), cgroup = mpwc_cgroup_limit("/");
    if (slurm == 0)
        slurm = mpwc_env_number("SLURM_MEM_PER_CPU") * mpwc_env_number("SLURM_CPUS_ON_NODE");
    if (slurm > 0)
        node = MIN(node, slurm * MPWC_MIB);
    uint64_t share = MIN(node, cgroup) / node_ranks;

    /* Arrays that double hold up to three times their size in address space. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0)
        share = MIN(share, limit.rlim_cur / 3);
    if (getrlimit(RLIMIT_DATA, &limit) == 0)
        share = MIN(share, limit.rlim_cur / 3);
    /* The other half is for the page cache, the node's other users, and windows of zstd and xz. */
    return MAX((share - MIN(share, OVERHEAD)) / 2, MPWC_MEMORY_LEAST);
}

static MPWC_CHECKED bool override_size(MpwcBudgets *budgets, const char *setting, GError **error)
{
    const struct {
        const char *name;
        size_t *size;
    } sizes[] = {
        {"table", &budgets->table},          {"sorter", &budgets->sorter},
        {"outbox", &budgets->outbox},        {"block", &budgets->block},
        {"sharing", &budgets->sharing},      {"relay", &budgets->relay},
        {"sketch", &budgets->forced_sketch},
    };
    const char *equals = strchrnul(setting, '=');
    g_autofree char *name = g_strndup(setting, (size_t)(equals - setting));
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        if (g_str_equal(name, sizes[i].name))
            return mpwc_parse_number(*equals != '\0' ? equals + 1 : "", 1, INT32_MAX, sizes[i].size,
                                     error);
        mpwc_append_choice(known, sizes[i].name);
    }
    return mpwc_fail_choice(name, known->str, error);
}

static size_t sharing_in(size_t memory)
{
    return MIN(memory / 32, SHARING_MOST);
}

/* The table and the sorter leave a sixteenth for outboxes and shared text. Where very many ranks
 * need more than that, it comes out of theirs. */
static size_t left_by_traffic(size_t memory, size_t outbox, uint32_t ranks)
{
    const size_t traffic = MPWC_EXCHANGE_COPIES * outbox * ranks + sharing_in(memory);
    return memory - CLAMP(traffic, memory / 16, memory / 2);
}

bool mpwc_budgets_init(MpwcBudgets *budgets, size_t memory, size_t least_memory, uint32_t ranks,
                       GError **error)
{
    const size_t outbox =
        CLAMP(MIN(least_memory / 32, EXCHANGE_MOST) / MPWC_EXCHANGE_COPIES / ranks, OUTBOX_LEAST,
              OUTBOX_MOST);
    const size_t rest = left_by_traffic(memory, outbox, ranks);
    *budgets = (MpwcBudgets){
        .table = rest / 15 * 7,
        .sorter = rest / 15 * 8,
        .outbox = outbox,
        .block = MPWC_BLOCK_BYTES,
        .sharing = sharing_in(memory),
        .relay = MIN(least_memory / 32, RELAY_MOST),
        .sketch = left_by_traffic(least_memory, outbox, ranks) / 15 * 7,
    };
    const char *sizes = g_getenv("MPWC_SIZES");
    g_auto(GStrv) settings = g_strsplit(sizes != NULL ? sizes : "", ",", 0);
    for (char **setting = settings; *setting != NULL; setting++) {
        if (!override_size(budgets, *setting, error)) {
            g_prefix_error(error, "MPWC_SIZES: ");
            return false;
        }
    }
    return true;
}

/* Spilling to memory would only use it up faster. */
static bool is_usable_disk(const char *directory)
{
    return directory != NULL &&
           !(mpwc_fs_traits_at(directory) & (MPWC_FS_UNASKED | MPWC_FS_IN_MEMORY)) &&
           access(directory, W_OK | X_OK) == 0;
}

char *mpwc_choose_temp_dir(const MpwcOptions *options, GError **error)
{
    if (options->temp_dir != NULL) {
        int fd = mpwc_open_unnamed(options->temp_dir);
        if (fd < 0) {
            mpwc_fail_errno(error, MPWC_ERROR_FAILED, "%s: cannot be the --temp-dir",
                            options->temp_dir);
            return NULL;
        }
        close(fd);
        return g_strdup(options->temp_dir);
    }
    g_autofree char *beside =
        options->output != NULL ? mpwc_path_existing_parent(options->output) : NULL;
    const char *const places[] = {g_getenv("TMPDIR"), beside, "/var/tmp", "/tmp", "."};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        if (is_usable_disk(places[i]))
            return g_strdup(places[i]);
    }
    return g_strdup(beside != NULL ? beside : ".");
}
