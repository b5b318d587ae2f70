#include "parquet/loader.h"

#include <dlfcn.h>

/* The module's directory goes with the program's, so it is the same on every node, and moves with
 * it. It has the module's source in any case. */
static char *find_directory(void)
{
    static const char *const places[] = {MPWC_PARQUET_BUILT, MPWC_PARQUET_INSTALLED};
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    for (size_t i = 0; program != NULL && i < G_N_ELEMENTS(places); i++) {
        g_autofree char *beside = g_path_get_dirname(program);
        g_autofree char *directory = g_canonicalize_filename(places[i], beside);
        g_autofree char *source = g_build_filename(directory, "module.cc", NULL);
        if (g_file_test(source, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&directory);
    }
    return NULL;
}

static const MpwcParquetModule *open_module(const char *path)
{
    /* Arrow's jemalloc would start a thread as it is loaded. */
    g_setenv("JE_ARROW_MALLOC_CONF", "background_thread:false", TRUE);
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    return handle != NULL ? dlsym(handle, G_STRINGIFY(MPWC_PARQUET_MODULE)) : NULL;
}

static MPWC_CHECKED const MpwcParquetModule *load(GError **error)
{
    g_autofree char *directory = find_directory();
    if (directory == NULL) {
        mpwc_fail(error, MPWC_ERROR_FAILED,
                  "it is a Parquet file, and this mpwc was copied without its Parquet support; put "
                  "it in place with make install");
        return NULL;
    }
    g_autofree char *path = g_build_filename(directory, "module.so", NULL);
    const MpwcParquetModule *module = open_module(path);
    if (module == NULL) {
        const char *why = dlerror();
        g_autofree char *quoted = g_shell_quote(directory);
        g_autofree char *state = g_file_test(path, G_FILE_TEST_EXISTS)
                                     ? g_strdup_printf("cannot be loaded (%s)", why)
                                     : g_strdup("is not installed");
        mpwc_fail(error, MPWC_ERROR_FAILED,
                  "it is a Parquet file, and Parquet support %s; with micromamba or conda at hand, "
                  "add it by running: make -C %s",
                  state, quoted);
    }
    return module;
}

const MpwcParquetModule *mpwc_parquet_load(GError **error)
{
    static const MpwcParquetModule *module;
    if (module == NULL)
        module = load(error);
    return module;
}
