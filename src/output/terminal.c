#include "output/terminal.h"

#include "base/io.h"
#include "base/proc.h"

#include <inttypes.h>
#include <linux/major.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

/* Not their daemons, which pass output on to a launcher elsewhere. */
static bool is_launcher(int64_t pid)
{
    static const char *const names[] = {
        "mpirun", "mpiexec", "mpirun.openmpi", "mpiexec.openmpi", "orterun", "prterun", NULL};
    g_autofree char *name = mpwc_proc_read(pid, "comm", NULL);
    return name != NULL && g_strv_contains(names, g_strchomp(name));
}

/* Whether it has the master side of this pseudo-terminal. A script may have put another between. */
static bool holds_master(int64_t pid, const struct stat *terminal)
{
    g_autofree char *path = g_strdup_printf("/proc/%" PRId64 "/fdinfo", pid);
    g_autoptr(GPtrArray) descriptors = mpwc_directory_names(path);
    for (guint i = 0; descriptors != NULL && i < descriptors->len; i++) {
        g_autofree char *name = g_build_filename("fdinfo", descriptors->pdata[i], NULL);
        if (mpwc_proc_number(pid, name, "tty-index:") == minor(terminal->st_rdev))
            return true;
    }
    return false;
}

/* --output-filename, --output file= and --xml-file copy the ranks' output to files. */
static bool may_write_files(int64_t pid)
{
    size_t size = 0;
    g_autofree char *line = mpwc_proc_read(pid, "cmdline", &size);
    if (g_getenv("OMPI_MCA_orte_output_filename") != NULL || line == NULL)
        return true;
    for (const char *word = line; word < line + size; word += strlen(word) + 1) {
        const char *name = word + strspn(word, "-");
        if (name > word && (g_str_has_prefix(name, "output") || g_str_has_prefix(name, "xml-file")))
            return true;
    }
    return false;
}

/* By its device number, as opening it could disturb whatever else it may be. */
static bool writes_to_terminal(int64_t pid)
{
    struct stat status;
    if (!mpwc_proc_fstat(pid, STDOUT_FILENO, &status) || !S_ISCHR(status.st_mode))
        return false;
    unsigned kind = major(status.st_rdev);
    return kind == UNIX98_PTY_SLAVE_MAJOR || kind == TTY_MAJOR || kind == TTYAUX_MAJOR;
}

bool mpwc_stdout_is_terminal(bool launched)
{
    struct stat own;
    if (!isatty(STDOUT_FILENO) || fstat(STDOUT_FILENO, &own) != 0)
        return false;
    if (!launched)
        return true;
    for (int64_t pid = getppid(); pid > 0; pid = mpwc_proc_parent(pid)) {
        if (is_launcher(pid))
            return writes_to_terminal(pid) && holds_master(pid, &own) && !may_write_files(pid);
    }
    return false;
}
