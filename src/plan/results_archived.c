#include "plan/results_archived.h"

#include "input/source.h"
#include "plan/manifest.h"
#include "result/layout.h"
#include "stream/identify.h"

typedef struct {
    const char *archive;
    const MpwcSelection *selection;
    GPtrArray *directories;
    GHashTable *by_path;
} Survey;

static void free_directory(gpointer data)
{
    MpwcArchivedDirectory *directory = data;
    g_free(directory->path);
    g_ptr_array_unref(directory->names);
    g_ptr_array_unref(directory->chosen);
    g_array_unref(directory->members);
    g_free(directory->manifest);
    g_free(directory);
}

static bool is_entered(const Survey *survey, const char *path)
{
    const char *inner = path + strlen(survey->archive);
    const MpwcVerdict verdict = mpwc_selection_judge_path(survey->selection, inner);
    return (verdict == MPWC_NAME_CHOSEN || verdict == MPWC_NAME_NOT_INCLUDED) &&
           (*inner == '\0' || survey->selection->subdirs == MPWC_SUBDIRS_ENTER);
}

/* NULL if it is not entered. */
static MpwcArchivedDirectory *directory_of(const Survey *survey, const char *member)
{
    g_autofree char *path = g_strndup(member, (size_t)(strrchr(member, '/') - member));
    MpwcArchivedDirectory *directory = g_hash_table_lookup(survey->by_path, path);
    if (directory != NULL || !is_entered(survey, path))
        return directory;
    directory = g_new(MpwcArchivedDirectory, 1);
    *directory = (MpwcArchivedDirectory){
        g_steal_pointer(&path), g_ptr_array_new_with_free_func(g_free),
        g_ptr_array_new_with_free_func(g_free), g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    g_ptr_array_add(survey->directories, directory);
    g_hash_table_insert(survey->by_path, directory->path, directory);
    return directory;
}

static MPWC_CHECKED bool read_manifest(MpwcMembers *members, char **manifest, GError **error)
{
    g_autoptr(MpwcStream) stream = mpwc_members_stream(members);
    const MpwcBytes text = mpwc_stream_peek(stream, MPWC_MANIFEST_LIMIT);
    g_free(*manifest);
    *manifest = g_strndup(text.size > 0 ? (const char *)text.data : "", text.size);
    return mpwc_stream_is_sound(stream, error);
}

static MPWC_CHECKED bool add_member(const Survey *survey, MpwcMembers *members,
                                    const MpwcArchiveEntry *entry, GError **error)
{
    MpwcArchivedDirectory *directory = directory_of(survey, entry->path);
    if (directory == NULL)
        return true;
    const char *name = strrchr(entry->path, '/') + 1;
    g_ptr_array_add(directory->names, g_strdup(name));
    if (entry->chosen) {
        g_ptr_array_add(directory->chosen, g_strdup(name));
        g_array_append_val(directory->members, entry->number);
    }
    if (!g_str_equal(name, MPWC_MANIFEST_NAME) || entry->member.kind == MPWC_MEMBER_DIRECTORY)
        return true;
    return entry->member.kind != MPWC_MEMBER_LINK
               ? read_manifest(members, &directory->manifest, error)
               : mpwc_fail(error, MPWC_ERROR_FAILED, "%s is a link; unpack the archive first",
                           entry->path + strlen(survey->archive) + 1);
}

/* An archive need not list its directories, nor in any order. */
static void choose_subdirectories(const Survey *survey)
{
    for (guint i = 0; i < survey->directories->len; i++) {
        const MpwcArchivedDirectory *directory = survey->directories->pdata[i];
        g_autofree char *above = g_strdup(directory->path);
        for (char *slash; directory->members->len > 0 && (slash = strrchr(above, '/')) != NULL;) {
            *slash = '\0';
            MpwcArchivedDirectory *parent = g_hash_table_lookup(survey->by_path, above);
            if (parent != NULL)
                g_ptr_array_add(parent->chosen, g_strdup(slash + 1));
        }
    }
}

static MPWC_CHECKED bool walk(const Survey *survey, const MpwcPiece *whole,
                              const MpwcSource *source, GError **error)
{
    g_autoptr(MpwcMembers) members = mpwc_members_open(
        source->container, &(MpwcWalkConfig){source->stream, whole, MPWC_BLOCK_BYTES},
        mpwc_selection_filter(survey->selection), error);
    MpwcWalk step = members != NULL ? MPWC_WALK_BUSY : MPWC_WALK_FAILED;
    MpwcMemberTally tally = {0};
    for (MpwcArchiveEntry entry; step == MPWC_WALK_BUSY || step == MPWC_WALK_MEMBER;) {
        step = mpwc_members_next(members, &entry, &tally, error);
        if (step == MPWC_WALK_MEMBER && !add_member(survey, members, &entry, error))
            return false;
    }
    choose_subdirectories(survey);
    return step == MPWC_WALK_END;
}

/* Rank 0 would take long to look into each of many compressed files. */
static bool may_be_archive(const char *name)
{
    return mpwc_container_of_name(name) != NULL ||
           (mpwc_codec_of_name(name) == NULL && !mpwc_is_part_name(name));
}

bool mpwc_archived_directories(const MpwcFile *file, const MpwcSelection *selection,
                               GPtrArray **directories, GError **error)
{
    g_autofree char *path = mpwc_file_path(file);
    g_autofree char *name = g_path_get_basename(path);
    if (file->size == 0 || !may_be_archive(name))
        return true;
    const MpwcPiece whole = mpwc_file_piece(file, 0, path);
    const MpwcSourceConfig config = {.file = {MPWC_IO_PEEK, MPWC_BLOCK_BYTES},
                                     .members = mpwc_selection_filter(selection)};
    MpwcSource source = {0};
    g_autoptr(GError) unreadable = NULL; /* its reader will say so */
    bool walked = true;
    if (mpwc_source_open(&whole, &config, &source, &unreadable) && source.container != NULL) {
        g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
        *directories = g_ptr_array_new_with_free_func(free_directory);
        walked = walk(&(Survey){path, selection, *directories, by_path}, &whole, &source, error) ||
                 mpwc_name_file(path, error);
    }
    mpwc_source_clear(&source);
    return walked;
}
