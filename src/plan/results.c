/* Finds the results among the inputs, and checks that each is whole and that they add up. */
#include "plan/results_internal.h"

#include "base/error.h"
#include "plan/results_archived.h"
#include "result/format.h"
#include "result/layout.h"

#include <inttypes.h>

static void clear_result(gpointer result)
{
    g_free(((Result *)result)->path);
}

MpwcResults *mpwc_results_new(void)
{
    MpwcResults *results = g_new0(MpwcResults, 1);
    results->members = g_array_new(FALSE, FALSE, sizeof(Member));
    results->known = g_array_new(FALSE, FALSE, sizeof(Result));
    g_array_set_clear_func(results->known, clear_result);
    return results;
}

void mpwc_results_free(MpwcResults *results)
{
    g_array_unref(results->known);
    g_array_unref(results->members);
    g_free(results);
}

static int compare_parts(gconstpointer left, gconstpointer right)
{
    const MpwcPartName *a = left, *b = right;
    int series = strcmp(a->series, b->series);
    return series != 0 ? series : (a->number > b->number) - (a->number < b->number);
}

static bool fail_part(const char *path, const char *series, uint64_t number, const char *what,
                      GError **error)
{
    return mpwc_fail(error, MPWC_ERROR_FAILED, "%s: %s%05" PRIu64 " %s", path, series, number,
                     what);
}

/* A directory, on disk or in an archive. */
typedef struct {
    const char *path;
    const GPtrArray *names, *chosen;
    const MpwcManifest *manifest; /* or NULL */
} Directory;

static bool has_name(const GPtrArray *names, const char *name)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)names, name, g_str_equal, NULL);
}

static GArray *find_parts(const GPtrArray *names)
{
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(MpwcPartName));
    for (guint i = 0; i < names->len; i++) {
        MpwcPartName part;
        if (mpwc_parse_part_name(names->pdata[i], &part))
            g_array_append_val(parts, part);
    }
    g_array_sort(parts, compare_parts);
    return parts;
}

static bool fail_missing(const Directory *directory, MpwcPartName part, GError **error)
{
    g_autoptr(GArray) there = find_parts(directory->names);
    return fail_part(directory->path, part.series, part.number,
                     g_array_binary_search(there, &part, compare_parts, NULL)
                         ? "would be passed over, and its words with it; it must be a file that "
                           "--include and --exclude choose"
                         : "is missing, and its words with it; restore it, or count again",
                     error);
}

static bool fail_stray(const Directory *directory, const char *name, GError **error)
{
    return mpwc_fail(error, MPWC_ERROR_FAILED,
                     "%s: '%s' is not a part of this result; move it elsewhere, or leave it out "
                     "with --exclude",
                     directory->path, name);
}

/* Hadoop's jobs may write other files beside their parts. So without a manifest, only what is named
 * after a part is taken for a stray copy. */
static MPWC_CHECKED bool check_strays(const Directory *directory, GError **error)
{
    const MpwcManifest *manifest = directory->manifest;
    for (guint i = 0; i < directory->chosen->len; i++) {
        const char *name = directory->chosen->pdata[i];
        MpwcPartName part;
        const bool is_part = mpwc_parse_part_name(name, &part);
        if (manifest != NULL ? !is_part || !g_str_equal(part.series, MPWC_PART_SERIES) ||
                                   part.number >= manifest->parts
                             : !is_part && strstr(name, "part-") != NULL)
            return fail_stray(directory, name, error);
    }
    return true;
}

static MPWC_CHECKED bool check_numbers(const Directory *directory, GError **error)
{
    g_autoptr(GArray) parts = find_parts(directory->chosen);
    MpwcPartName next = {MPWC_PART_SERIES, 0};
    for (guint i = 0; i < parts->len; i++, next.number++) {
        MpwcPartName part = g_array_index(parts, MpwcPartName, i);
        if (!g_str_equal(part.series, next.series))
            next = (MpwcPartName){part.series, 0};
        if (part.number < next.number)
            return fail_part(directory->path, part.series, part.number,
                             "is there twice, and would count twice; remove one copy", error);
        if (part.number > next.number)
            return fail_missing(directory, next, error);
    }
    return directory->manifest == NULL || next.number == directory->manifest->parts ||
           fail_missing(directory, next, error);
}

static MPWC_CHECKED bool add_directory(MpwcListing *listing, const Directory *directory,
                                       GError **error)
{
    const char *rows =
        directory->manifest != NULL ? directory->manifest->settings[MPWC_SETTING_ROWS] : NULL;
    if (rows != NULL)
        return mpwc_fail(error, MPWC_ERROR_FAILED, "%s: it has --format %s, " MPWC_ROWS_UNMERGEABLE,
                         directory->path, rows);
    g_autoptr(GArray) parts = find_parts(directory->names);
    listing->incomplete_results += has_name(directory->names, MPWC_SKIPPED_NAME);
    if (directory->manifest != NULL) {
        const Result result = {g_strdup(directory->path), *directory->manifest};
        g_array_append_val(listing->results->known, result);
    } else if (parts->len == 0) {
        return true;
    }
    if (parts->len > 0 && !has_name(directory->names, MPWC_SUCCESS_NAME))
        return mpwc_fail(error, MPWC_ERROR_FAILED,
                         "%s: it has part files but no " MPWC_SUCCESS_NAME
                         ", so the job that wrote it did not finish; run that job again",
                         directory->path);
    return check_strays(directory, error) && check_numbers(directory, error);
}

bool mpwc_results_add(MpwcListing *listing, const char *path, const GPtrArray *names,
                      const GPtrArray *chosen, guint first, GError **error)
{
    MpwcManifest manifest;
    const bool known = has_name(names, MPWC_MANIFEST_NAME);
    if ((known && !mpwc_manifest_read(path, &manifest, error)) ||
        !add_directory(listing, &(Directory){path, names, chosen, known ? &manifest : NULL}, error))
        return false;
    for (guint i = first; known && i < listing->files->len; i++)
        g_array_index(listing->files, MpwcFile, i).result = listing->results->known->len;
    return true;
}

/* Enters a file or member that will be read. `result` is as in MpwcFile. */
static void enrol(MpwcResults *results, uint32_t result)
{
    if (result > 0)
        g_array_index(results->known, Result, result - 1).files++;
    else
        results->has_other_files = true;
}

static MPWC_CHECKED bool add_archived(MpwcListing *listing, guint file,
                                      const MpwcArchivedDirectory *archived, GError **error)
{
    MpwcResults *results = listing->results;
    MpwcManifest manifest;
    const bool known = archived->manifest != NULL;
    const Directory directory = {archived->path, archived->names, archived->chosen,
                                 known ? &manifest : NULL};
    if ((known && !mpwc_manifest_parse(archived->path, archived->manifest, &manifest, error)) ||
        !add_directory(listing, &directory, error))
        return false;
    for (guint i = 0; i < archived->members->len; i++) {
        const Member member = {file, g_array_index(archived->members, uint32_t, i),
                               known ? results->known->len : 0};
        g_array_append_val(results->members, member);
        enrol(results, member.result);
    }
    return true;
}

static MPWC_CHECKED bool add_file(MpwcListing *listing, guint i, const MpwcSelection *selection,
                                  GError **error)
{
    const MpwcFile *file = mpwc_listing_file(listing, i);
    g_autoptr(GPtrArray) directories = NULL;
    if (!mpwc_archived_directories(file, selection, &directories, error))
        return false;
    if (directories == NULL)
        enrol(listing->results, file->result);
    for (guint at = 0; directories != NULL && at < directories->len; at++) {
        if (!add_archived(listing, i, directories->pdata[at], error))
            return false;
    }
    return true;
}

static bool is_sum(const MpwcListing *listing)
{
    return listing->results->known->len > 1 || listing->results->has_other_files ||
           times_listed(result_at(listing, 0)) > 1;
}

/* The option on which two results differ so that they do not add up, or NULL. */
static const char *find_mismatch(const MpwcManifest *a, const MpwcManifest *b)
{
    if (!are_grouped_alike(a->settings[MPWC_SETTING_BY], b->settings[MPWC_SETTING_BY]))
        return "--by";
    if (a->settings[MPWC_SETTING_LINES] != b->settings[MPWC_SETTING_LINES])
        return "--words lines";
    return a->settings[MPWC_SETTING_ONLY] != b->settings[MPWC_SETTING_ONLY] ? "--only" : NULL;
}

static MPWC_CHECKED bool check_settings(const MpwcListing *listing, GError **error)
{
    const guint n = listing->results->known->len;
    for (guint i = 1; i < n; i++) {
        const Result *first = result_at(listing, 0), *result = result_at(listing, i);
        const char *option = find_mismatch(&first->manifest, &result->manifest);
        if (option != NULL)
            return mpwc_fail(error, MPWC_ERROR_FAILED,
                             "%s and %s differ in %s, so they do not add up; count both alike",
                             first->path, result->path, option);
    }
    return n == 0 || result_at(listing, 0)->manifest.settings[MPWC_SETTING_ONLY] == NULL ||
           !listing->results->has_other_files ||
           mpwc_fail(error, MPWC_ERROR_FAILED,
                     "%s: --only cut it, so a sum would lack counts; merge it only with results "
                     "of the same list",
                     result_at(listing, 0)->path);
}

static MPWC_CHECKED bool check_sum(const MpwcListing *listing, GError **error)
{
    const guint n = listing->results->known->len;
    const Result *first = NULL; /* of those whose kind is known */
    for (guint i = 0; i < n; i++) {
        const Result *result = result_at(listing, i);
        if (is_cut(&result->manifest) && is_sum(listing))
            return mpwc_fail(error, MPWC_ERROR_FAILED,
                             "%s: %s cut it, so a sum would lack counts; merge results that are "
                             "whole, and cut their sum",
                             result->path, result->manifest.top > 0 ? "--top" : "--min-count");
        if (result->manifest.counts == MPWC_COUNTS_UNKNOWN)
            continue;
        if (first == NULL)
            first = result;
        if (result->manifest.counts != first->manifest.counts)
            return mpwc_fail(error, MPWC_ERROR_FAILED,
                             "%s counts %s and %s counts %s, which do not add up; count both with "
                             "the same --once-per, or without it",
                             first->path, mpwc_count_kind_name(first->manifest.counts),
                             result->path, mpwc_count_kind_name(result->manifest.counts));
    }
    return check_settings(listing, error);
}

bool mpwc_results_conclude(MpwcListing *listing, const MpwcSelection *selection, GError **error)
{
    for (guint i = 0; i < listing->files->len; i++) {
        if (!add_file(listing, i, selection, error))
            return false;
    }
    g_array_sort(listing->results->members, compare_members);
    return check_sum(listing, error);
}
