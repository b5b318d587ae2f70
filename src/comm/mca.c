#include "comm/mca.h"

#include <glib.h>
#include <glob.h>
#include <link.h>
#include <string.h>

/* Each chooses a transport, or names parameter files other than the usual ones. */
static const char *const choosing_variables[] = {
    "OMPI_MCA_pml",
    "OMPI_MCA_mtl",
    "OMPI_MCA_btl",
    "OMPI_MCA_mca_param_files",
    "OMPI_MCA_mca_base_param_files",
    "OMPI_MCA_mca_base_param_file_prefix",
    "OMPI_MCA_mca_base_envar_file_prefix",
};

/* Distributions exclude a few networks, as in "btl = ^uct,ofi", which is no choice among the rest.
 */
static bool line_leaves_transport_open(const char *line)
{
    static const char *const frameworks[] = {"pml",      "mtl",      "btl", "ompi_pml",
                                             "ompi_mtl", "opal_btl", NULL};
    static const char *const needed[] = {"ob1", "self", "sm", "vader", NULL};
    g_auto(GStrv) words = g_strsplit_set(line, " \t\r=,^\"'", 0);
    char **word = words;
    while (*word != NULL &&
           (**word == '\0' || **word == '-')) /* "--mca NAME VALUE" is a line too */
        word++;
    if (*word == NULL || !g_strv_contains(frameworks, *word))
        return true;
    while (*++word != NULL) {
        if (g_strv_contains(needed, *word))
            return false;
    }
    return strchr(line, '^') != NULL;
}

bool mpwc_mca_text_leaves_transport_open(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    for (char **line = lines; *line != NULL; line++) {
        (*line)[strcspn(*line, "#")] = '\0';
        if (!line_leaves_transport_open(*line))
            return false;
    }
    return true;
}

static bool file_leaves_transport_open(const char *path)
{
    g_autofree char *text = NULL;
    return !g_file_get_contents(path, &text, NULL, NULL) ||
           mpwc_mca_text_leaves_transport_open(text);
}

static int note_libmpi(struct dl_phdr_info *object, G_GNUC_UNUSED size_t size, void *directory)
{
    bool found = strstr(object->dlpi_name, "/libmpi.so") != NULL;
    if (found)
        *(char **)directory = g_path_get_dirname(object->dlpi_name);
    return found;
}

/* A glob for Open MPI's sysconfdir; NULL if it is unknown. */
static char *site_directory(void)
{
    if (g_getenv("OPAL_SYSCONFDIR") != NULL)
        return g_strdup(g_getenv("OPAL_SYSCONFDIR"));
    g_autofree char *libraries = NULL;
    dl_iterate_phdr(note_libmpi, (void *)&libraries);
    if (libraries == NULL)
        return NULL;
    if (g_str_has_prefix(libraries, "/usr/lib") || g_str_has_prefix(libraries, "/lib"))
        return g_strdup("/etc/openmpi*");
    return g_build_filename(libraries, "../etc", NULL);
}

static bool site_leaves_transport_open(void)
{
    g_autofree char *directory = site_directory();
    if (directory == NULL)
        return false;
    g_autofree char *pattern = g_build_filename(directory, "openmpi-mca-params*.conf", NULL);
    glob_t files = {0};
    bool open = glob(pattern, GLOB_NOSORT, NULL, &files) == 0;
    for (size_t i = 0; open && i < files.gl_pathc; i++)
        open = file_leaves_transport_open(files.gl_pathv[i]);
    globfree(&files);
    return open;
}

bool mpwc_mca_leaves_transport_open(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(choosing_variables); i++) {
        if (g_getenv(choosing_variables[i]) != NULL)
            return false;
    }
    g_autofree char *own = g_build_filename(g_get_home_dir(), ".openmpi/mca-params.conf", NULL);
    return file_leaves_transport_open(own) && site_leaves_transport_open();
}
