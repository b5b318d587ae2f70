#include "plan/plan.h"

#include "input/file.h"
#include "input/format.h"
#include "input/transcode.h"

/* Opening a file takes about as long as counting this many bytes. */
#define OPEN_COST 4096.0

/* A file's content is looked at if it is more than this part of a rank's share. */
#define GLANCE_SHARE 0.125

/* A share is taken in stripes from all over the input, as some stretches of text are far slower to
 * count than others. Each stripe is still one long sequential read. */
#define STRIPE_BYTES ((double)(16 * MPWC_MIB))
#define STRIPES_MOST 64

typedef struct {
    uint64_t file, begin, end;
} Cut;

typedef struct {
    uint64_t file;
    double cost;
} Item;

typedef struct {
    GArray *cuts;
    double load;
} Share;

struct MpwcPlan {
    const MpwcListing *listing;
    uint32_t ranks;
    Share *shares;
    bool has_whole_files;
};

void mpwc_plan_free(MpwcPlan *plan)
{
    for (uint32_t rank = 0; rank < plan->ranks; rank++)
        g_array_unref(plan->shares[rank].cuts);
    g_free(plan->shares);
    g_free(plan);
}

static uint64_t size_of(const MpwcPlan *plan, uint64_t file)
{
    return mpwc_listing_file(plan->listing, file)->size;
}

static void assign(Share *share, Cut cut, double cost)
{
    g_array_append_val(share->cuts, cut);
    share->load += cost;
}

static double cost_of(const MpwcFile *file, const MpwcCodec *codec)
{
    return OPEN_COST + (double)file->size * (codec != NULL ? codec->cost : 1);
}

/* Finds compression that the name does not show. Returns whether the file is UTF-16 or UTF-32.
 * Failures are left for the rank that reads the file to report. */
static bool glance(const MpwcFile *file, const MpwcCodec **codec)
{
    g_autofree char *path = mpwc_file_path(file);
    MpwcPiece piece = {.path = path, .size = file->size, .end = file->size};
    g_autoptr(MpwcStream) stream =
        mpwc_file_open(&piece, &(MpwcFileConfig){.block_bytes = MPWC_HEAD_BYTES}, NULL);
    if (stream == NULL)
        return false;
    MpwcBytes head = mpwc_stream_peek(stream, MPWC_HEAD_BYTES);
    mpwc_format_identify(NULL, head, codec, NULL);
    const char *encoding = mpwc_encoding_declared(head);
    return encoding != NULL && !g_str_equal(encoding, "UTF-8");
}

static void classify(MpwcPlan *plan, const MpwcPlanConfig *config, GArray *whole, GArray *divisible)
{
    const GArray *files = plan->listing->files;
    double total = 0;
    for (guint i = 0; i < files->len; i++) {
        const MpwcFile *file = mpwc_listing_file(plan->listing, i);
        total += cost_of(file, mpwc_format_of_name(file->name));
    }
    for (guint i = 0; i < files->len; i++) {
        const MpwcFile *file = mpwc_listing_file(plan->listing, i);
        const MpwcCodec *codec = mpwc_format_of_name(file->name);
        if (file->local || plan->ranks == 1) {
            assign(&plan->shares[0], (Cut){i, 0, file->size}, cost_of(file, codec));
            plan->has_whole_files = true;
            continue;
        }
        bool large = cost_of(file, codec) > GLANCE_SHARE * total / plan->ranks;
        bool wide = codec == NULL && large && file->size > 0 && glance(file, &codec);
        bool splits = config->split_text && !wide &&
                      (codec == NULL || (codec == &mpwc_bzip2 && config->split_bzip2));
        Item item = {i, cost_of(file, codec)};
        g_array_append_val(splits ? divisible : whole, item);
        plan->has_whole_files |= !splits;
    }
}

static int by_falling_cost(gconstpointer left, gconstpointer right)
{
    const Item *a = left, *b = right;
    return (a->cost < b->cost) - (a->cost > b->cost);
}

static int by_load(gconstpointer left, gconstpointer right, G_GNUC_UNUSED gpointer data)
{
    const Share *a = left, *b = right;
    return a->load != b->load ? (a->load > b->load) - (a->load < b->load) : (a > b) - (a < b);
}

/* Returns the shares, least loaded first. */
static GSequence *deal_whole(MpwcPlan *plan, GArray *items)
{
    GSequence *queue = g_sequence_new(NULL);
    for (uint32_t rank = 0; rank < plan->ranks; rank++)
        g_sequence_insert_sorted(queue, &plan->shares[rank], by_load, NULL);
    g_array_sort(items, by_falling_cost);
    for (guint i = 0; i < items->len; i++) {
        Item item = g_array_index(items, Item, i);
        GSequenceIter *least = g_sequence_get_begin_iter(queue);
        assign(g_sequence_get(least), (Cut){item.file, 0, size_of(plan, item.file)}, item.cost);
        g_sequence_sort_changed(least, by_load, NULL);
    }
    return queue;
}

/* The load that the least loaded shares all reach when `cost` is poured over them. */
static double find_level(GSequence *queue, double cost)
{
    double filled = 0;
    for (GSequenceIter *at = g_sequence_get_begin_iter(queue); !g_sequence_iter_is_end(at);
         at = g_sequence_iter_next(at)) {
        const Share *share = g_sequence_get(at);
        if (filled > 0 && share->load >= cost / filled)
            break;
        cost += share->load;
        filled++;
    }
    return cost / filled;
}

/* How far the divisible files have been dealt. */
typedef struct {
    const GArray *items;
    guint item;
    uint64_t byte;
} Cursor;

static void deal_stripe(MpwcPlan *plan, Cursor *cursor, Share *share, double load)
{
    while (cursor->item < cursor->items->len && share->load < load) {
        Item item = g_array_index(cursor->items, Item, cursor->item);
        uint64_t size = size_of(plan, item.file);
        double per_byte = item.cost / (double)MAX(size, 1);
        double bytes = MIN((load - share->load) / per_byte + 0.5, (double)size);
        Cut cut = {item.file, cursor->byte, MIN(size, cursor->byte + (uint64_t)bytes)};
        if (cut.begin == cut.end && size > 0)
            return;
        assign(share, cut, per_byte * (double)MAX(cut.end - cut.begin, 1));
        cursor->item += cut.end == size;
        cursor->byte = cut.end == size ? 0 : cut.end;
    }
}

static void deal_divisible(MpwcPlan *plan, const GArray *items, GSequence *queue)
{
    double cost = 0, bytes = 0;
    for (guint i = 0; i < items->len; i++) {
        cost += g_array_index(items, Item, i).cost;
        bytes += (double)size_of(plan, g_array_index(items, Item, i).file);
    }
    double level = find_level(queue, cost);
    Cursor cursor = {items, 0, 0};
    for (int left = (int)CLAMP(bytes / plan->ranks / STRIPE_BYTES, 1, STRIPES_MOST); left > 0;
         left--) {
        for (Share *share = plan->shares; share < plan->shares + plan->ranks; share++)
            deal_stripe(plan, &cursor, share, share->load + (level - share->load) / left);
    }
    /* Rounding may leave a byte for each rank. */
    deal_stripe(plan, &cursor, g_sequence_get(g_sequence_get_begin_iter(queue)), G_MAXDOUBLE);
}

MpwcPlan *mpwc_plan_new(const MpwcListing *listing, const MpwcPlanConfig *config)
{
    MpwcPlan *plan = g_new(MpwcPlan, 1);
    *plan = (MpwcPlan){listing, config->ranks, g_new0(Share, config->ranks), false};
    for (uint32_t rank = 0; rank < plan->ranks; rank++)
        plan->shares[rank].cuts = g_array_new(FALSE, FALSE, sizeof(Cut));

    g_autoptr(GArray) whole = g_array_new(FALSE, FALSE, sizeof(Item));
    g_autoptr(GArray) divisible = g_array_new(FALSE, FALSE, sizeof(Item));
    classify(plan, config, whole, divisible);
    g_autoptr(GSequence) queue = deal_whole(plan, whole);
    deal_divisible(plan, divisible, queue);
    return plan;
}

void mpwc_plan_share(const MpwcPlan *plan, uint32_t rank, MpwcBuffer *share)
{
    const GArray *cuts = plan->shares[rank].cuts;
    share->size = 0;
    for (guint i = 0; i < cuts->len; i++) {
        Cut cut = g_array_index(cuts, Cut, i);
        const MpwcFile *file = mpwc_listing_file(plan->listing, cut.file);
        g_autofree char *path = mpwc_file_path(file);
        mpwc_share_append(share, &(MpwcPiece){path, cut.file, file->size, cut.begin, cut.end});
    }
}

uint32_t mpwc_plan_idle_ranks(const MpwcPlan *plan)
{
    double most = 0;
    for (uint32_t rank = 0; rank < plan->ranks; rank++)
        most = MAX(most, plan->shares[rank].load);
    uint32_t idle = 0;
    for (uint32_t rank = 0; plan->has_whole_files && rank < plan->ranks; rank++)
        idle += plan->shares[rank].load < most / 2;
    return idle;
}
