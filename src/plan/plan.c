#include "plan/plan.h"

#include "input/divider.h"
#include "plan/member_runs.h"
#include "stream/identify.h"

/* Opening a file takes about as long as counting this many bytes. */
#define OPEN_COST 4096

/* A task of plain text is at least this many blocks: most of a millisecond. */
#define LEAST_BLOCKS 8

/* A file above these parts of a rank's share may have its text shared out; is looked into, where
 * its name leaves a doubt; may be divided; is a task of its own. Each bounds what it can hold a job
 * up. */
#define STREAMED_SHARE  4
#define PROBED_SHARE    8
#define DIVISIBLE_SHARE 16
#define LARGE_SHARE     256

/* This many files, the last to be modified, may grow while the job runs. Each costs rank 0 an open.
 */
#define LIVE_FILES 4096

static MpwcFile *file_at(MpwcListing *listing, guint i)
{
    return &g_array_index(listing->files, MpwcFile, i);
}

static int newest_first(gconstpointer left, gconstpointer right)
{
    const int64_t a = (*(MpwcFile *const *)left)->stamp.modified;
    const int64_t b = (*(MpwcFile *const *)right)->stamp.modified;
    return (a < b) - (a > b);
}

static void keep_newest(GPtrArray *files, int64_t *oldest)
{
    if (files->len <= LIVE_FILES)
        return;
    g_ptr_array_sort(files, newest_first);
    g_ptr_array_set_size(files, LIVE_FILES);
    *oldest = ((const MpwcFile *)files->pdata[LIVE_FILES - 1])->stamp.modified;
}

static void deepen_stamps(MpwcListing *listing)
{
    g_autoptr(GPtrArray) newest = g_ptr_array_new();
    int64_t oldest = INT64_MIN;
    for (guint i = 0; i < listing->files->len; i++) {
        MpwcFile *file = file_at(listing, i);
        if (file->size > 0 && file->stamp.modified > oldest)
            g_ptr_array_add(newest, file);
        if (newest->len == 4 * LIVE_FILES)
            keep_newest(newest, &oldest);
    }
    keep_newest(newest, &oldest);
    for (guint i = 0; i < newest->len; i++) {
        MpwcFile *file = newest->pdata[i];
        g_autofree char *path = mpwc_file_path(file);
        mpwc_stamp_deepen(path, &file->size, &file->stamp);
    }
}

static unsigned byte_cost(const MpwcShape *shape)
{
    return shape->codec != NULL       ? shape->codec->cost
           : shape->divider != NULL   ? shape->divider->cost
           : shape->container != NULL ? shape->container->cost
                                      : 1;
}

/* Capped, so that the costs of all files add up within 64 bits. */
static uint64_t cost_of(const MpwcListing *listing, const MpwcFile *file, const MpwcShape *shape)
{
    uint64_t most = UINT64_MAX / 4 / listing->files->len / byte_cost(shape);
    return OPEN_COST + MIN(file->size, most) * byte_cost(shape);
}

static MpwcShape shape_of_name(const char *name)
{
    return (MpwcShape){.codec = mpwc_codec_of_name(name),
                       .container = mpwc_container_of_name(name)};
}

/* A wrong guess costs time, and no more: each piece looks at its file for itself. */
static MpwcShape guess_shape(const MpwcListing *listing, guint index, uint64_t share,
                             const MpwcSourceConfig *source)
{
    const MpwcFile *file = mpwc_listing_file(listing, index);
    MpwcShape shape = shape_of_name(file->name);
    const MpwcDivider *divider =
        source->divides_compressed && shape.container == NULL ? mpwc_divider_of(shape.codec) : NULL;
    if (file->local || file->size == 0 || (shape.codec != NULL && divider == NULL))
        return shape;
    bool doubtful = divider == NULL || divider->can_divide != NULL;
    if (doubtful && cost_of(listing, file, &shape) > share / PROBED_SHARE) {
        g_autofree char *path = mpwc_file_path(file);
        MpwcPiece piece = mpwc_file_piece(file, index, path);
        MpwcShape found;
        /* A failure is for the rank that reads the file to report. */
        return mpwc_source_probe(&piece, source, &found, NULL) ? found : shape;
    }
    shape.divider = divider;
    shape.divisible =
        source->encoding == NULL && shape.container == NULL && (divider == NULL || !doubtful);
    return shape;
}

static void place(MpwcPlan *plan, MpwcPlanned planned, uint64_t share)
{
    const MpwcFile *file = mpwc_listing_file(plan->listing, planned.file);
    planned.streamed =
        file->size > 0 ? !planned.divisible && planned.cost > share / STREAMED_SHARE : file->local;
    bool large = planned.streamed ||
                 (!planned.divisible && planned.cost > MAX(share / LARGE_SHARE, planned.least));
    g_array_append_val(file->local ? plan->local : large ? plan->large : plan->rest, planned);
}

/* Each run is dealt like a file, so a huge member is shared out as a stream. False if there are
 * none. */
static bool place_runs(MpwcPlan *plan, MpwcPlanned planned, uint64_t share,
                       const MpwcContainer *container, const MpwcSourceConfig *source)
{
    const MpwcFile *file = mpwc_listing_file(plan->listing, planned.file);
    g_autofree char *path = mpwc_file_path(file);
    const MpwcPiece whole = mpwc_file_piece(file, planned.file, path);
    const guint first = plan->runs->len;
    mpwc_archive_divide(container, &whole, source->members, MAX(share / LARGE_SHARE, planned.least),
                        plan->runs);
    for (guint i = first; i < plan->runs->len; i++) {
        planned.run = i + 1;
        planned.cost = g_array_index(plan->runs, MpwcArchiveRun, i).cost;
        place(plan, planned, share);
    }
    return plan->runs->len > first;
}

static void plan_file(MpwcPlan *plan, guint index, uint64_t share, const MpwcSourceConfig *source)
{
    const MpwcFile *file = mpwc_listing_file(plan->listing, index);
    const uint64_t block = source->file.block_bytes;
    MpwcPlanned planned = {index, .cost = OPEN_COST, .least = LEAST_BLOCKS * block};
    if (plan->ranks == 1) {
        g_array_append_val(plan->rest, planned);
        return;
    }
    const MpwcShape shape = guess_shape(plan->listing, index, share, source);
    planned.cost = cost_of(plan->listing, file, &shape);
    if (shape.divisible && shape.divider != NULL)
        planned.least = shape.divider->least_blocks * block * byte_cost(&shape);
    planned.divisible =
        shape.divisible && planned.cost > MIN(share / DIVISIBLE_SHARE, planned.least);
    const bool has_runs = shape.container != NULL && shape.container->divisible &&
                          shape.codec == NULL && !file->local && file->size > 0 &&
                          planned.cost > MAX(share / PROBED_SHARE, planned.least);
    if (!has_runs || !place_runs(plan, planned, share, shape.container, source))
        place(plan, planned, share);
}

static int costliest_first(gconstpointer left, gconstpointer right)
{
    const MpwcPlanned *a = left, *b = right;
    return (a->cost < b->cost) - (a->cost > b->cost);
}

MpwcPlan *mpwc_plan_new(MpwcListing *listing, uint32_t ranks, const MpwcSourceConfig *source)
{
    if (!listing->deepened)
        deepen_stamps(listing);
    listing->deepened = true;
    MpwcPlan *plan = g_new(MpwcPlan, 1);
    *plan = (MpwcPlan){listing,
                       ranks,
                       g_array_new(FALSE, FALSE, sizeof(MpwcPlanned)),
                       g_array_new(FALSE, FALSE, sizeof(MpwcPlanned)),
                       g_array_new(FALSE, FALSE, sizeof(MpwcPlanned)),
                       g_array_new(FALSE, FALSE, sizeof(MpwcArchiveRun))};
    uint64_t total = 0;
    for (guint i = 0; ranks > 1 && i < listing->files->len; i++) {
        const MpwcShape shape = shape_of_name(file_at(listing, i)->name);
        total += cost_of(listing, file_at(listing, i), &shape);
    }
    for (guint i = 0; i < listing->files->len; i++)
        plan_file(plan, i, total / ranks, source);
    g_array_sort(plan->large, costliest_first);
    return plan;
}

void mpwc_plan_free(MpwcPlan *plan)
{
    g_array_unref(plan->local);
    g_array_unref(plan->large);
    g_array_unref(plan->rest);
    g_array_unref(plan->runs);
    g_free(plan);
}

static uint64_t scale(uint64_t value, uint64_t by, uint64_t over)
{
    return (uint64_t)(__extension__((unsigned __int128)value * by / over));
}

void mpwc_plan_append(const MpwcPlan *plan, const MpwcPlanned *planned, uint64_t from, uint64_t to,
                      MpwcBuffer *task)
{
    const MpwcFile *file = mpwc_listing_file(plan->listing, planned->file);
    g_autofree char *path = mpwc_file_path(file);
    MpwcPiece piece = mpwc_file_piece(file, planned->file, path);
    piece.root = mpwc_roots_find(plan->listing->roots, path);
    piece.divisible = planned->divisible;
    piece.streamed = planned->streamed;
    piece.begin = scale(file->size, from, planned->cost);
    piece.end = scale(file->size, to, planned->cost);
    if (planned->run > 0) {
        const MpwcArchiveRun *run = &g_array_index(plan->runs, MpwcArchiveRun, planned->run - 1);
        piece = mpwc_piece_range(&piece, run->begin, run->end);
        piece.members = run->members;
    }
    if (piece.begin < piece.end || !planned->divisible)
        mpwc_task_append(task, &piece);
}
