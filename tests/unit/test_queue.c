/* The task queue, and the feeds that claim from it. */
#include "cluster.h"
#include "unit.h"

#include "plan/feed.h"

#define MOST_RANKS 70

static const MpwcSourceConfig source = {.file.block_bytes = MPWC_BLOCK_BYTES,
                                        .divides_compressed = true};

/* Files that do not exist: the planner then goes by their names and sizes. */
typedef struct {
    MpwcListing listing;
    MpwcPlan *plan;
    MpwcQueue *queue;
} Planned;

static void add_file(Planned *planned, const char *name, uint64_t size)
{
    if (planned->listing.files == NULL)
        planned->listing.files = g_array_new(FALSE, FALSE, sizeof(MpwcFile));
    MpwcFile file = {"/nowhere/", name, size, .local = size == 0 && g_str_equal(name, "pipe")};
    g_array_append_val(planned->listing.files, file);
}

static void plan_for(Planned *planned, uint32_t ranks)
{
    planned->plan = mpwc_plan_new(&planned->listing, ranks, &source);
    planned->queue = mpwc_queue_new(planned->plan);
}

static void planned_clear(Planned *planned)
{
    mpwc_queue_free(planned->queue);
    mpwc_plan_free(planned->plan);
    g_array_unref(planned->listing.files);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Planned, planned_clear)

/* Adds the pieces of the rank's next task to `pieces`, and returns their bytes. */
static uint64_t claim(const Planned *planned, uint32_t rank, GArray *pieces, MpwcGrant *grant)
{
    g_auto(MpwcBuffer) task = {0};
    *grant = mpwc_queue_claim(planned->queue, rank, &task);
    CU_ASSERT_EQUAL(grant->kind == MPWC_GRANT_TASK, task.size > 0);
    MpwcBytes rest = mpwc_buffer_bytes(&task);
    uint64_t bytes = 0;
    for (MpwcPiece piece; mpwc_task_next(&rest, &piece); bytes += piece.end - piece.begin)
        g_array_append_val(pieces, piece);
    return bytes;
}

/* Each rank claims when it is free; rank 0 takes `slowness` times as long for a byte. Returns when
 * the last finishes, in bytes. */
static uint64_t simulate(const Planned *planned, uint32_t ranks, uint64_t slowness, GArray *pieces)
{
    uint64_t free_at[MOST_RANKS] = {0}, end = 0;
    for (uint32_t left = ranks; left > 0;) {
        uint32_t rank = 0;
        for (uint32_t other = 1; other < ranks; other++)
            rank = free_at[other] < free_at[rank] ? other : rank;
        MpwcGrant grant;
        free_at[rank] += 1 + claim(planned, rank, pieces, &grant) * (rank == 0 ? slowness : 1);
        end = MAX(end, free_at[rank]);
        if (grant.kind != MPWC_GRANT_TASK) {
            free_at[rank] = UINT64_MAX;
            left--;
        }
    }
    return end;
}

static int by_place(gconstpointer left, gconstpointer right)
{
    const MpwcPiece *a = left, *b = right;
    return a->file != b->file ? (a->file > b->file) - (a->file < b->file)
                              : (a->begin > b->begin) - (a->begin < b->begin);
}

static void tasks_cover_every_byte_once(void)
{
    static const char *const names[] = {"f", "f", "f.gz", "f.bz2", "f.xz", "pipe"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (uint32_t ranks = 1; ranks < MOST_RANKS; ranks += 2) {
        g_auto(Planned) planned = {0};
        for (size_t i = 1 + below(random, ranks % 3 > 0 ? 30 : 3000); i > 0; i--)
            add_file(&planned, names[below(random, G_N_ELEMENTS(names))],
                     (uint64_t)below(random, 10) << below(random, 36));
        plan_for(&planned, ranks);
        g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(MpwcPiece));
        simulate(&planned, ranks, 3, pieces);
        g_array_sort(pieces, by_place);
        uint64_t file = 0, reached = 0;
        for (guint i = 0; i < pieces->len; i++) {
            const MpwcPiece *piece = &g_array_index(pieces, MpwcPiece, i);
            CU_ASSERT_FATAL(piece->file == file && piece->begin == reached);
            CU_ASSERT(piece->divisible || mpwc_piece_is_whole(piece));
            bool last = piece->end == mpwc_listing_file(&planned.listing, file)->size;
            file += last;
            reached = last ? 0 : piece->end;
        }
        CU_ASSERT_EQUAL(file, planned.listing.files->len);
    }
}

static void a_slow_rank_does_not_hold_up_the_rest(void)
{
    const uint64_t size = (uint64_t)1 << 36;
    for (uint32_t ranks = 2; ranks < MOST_RANKS; ranks *= 2) {
        g_auto(Planned) planned = {0};
        add_file(&planned, "f.bz2", size);
        plan_for(&planned, ranks);
        g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(MpwcPiece));
        double ideal = (double)size / (ranks - 0.75);
        CU_ASSERT((double)simulate(&planned, ranks, 4, pieces) < 1.02 * ideal);
        CU_ASSERT(pieces->len < 80 * ranks);
    }
}

static void a_rank_reads_on_where_it_left_off(void)
{
    g_auto(Planned) planned = {0};
    add_file(&planned, "f.bz2", (uint64_t)1 << 32);
    plan_for(&planned, 2);
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(MpwcPiece));
    MpwcGrant grant;
    uint64_t first = claim(&planned, 1, pieces, &grant),
             second = claim(&planned, 1, pieces, &grant);
    const MpwcPiece *piece = (MpwcPiece *)pieces->data;
    CU_ASSERT(piece[0].begin == (uint64_t)1 << 31 && piece[1].begin == piece[0].end &&
              second < first);
}

static void large_streams_go_first_and_get_the_helpers(void)
{
    g_auto(Planned) planned = {0};
    add_file(&planned, "small.gz", 100 * MPWC_MIB);
    add_file(&planned, "large.gz", 350 * MPWC_MIB);
    plan_for(&planned, 6);
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(MpwcPiece));
    MpwcGrant grant;
    CU_ASSERT_EQUAL(claim(&planned, 0, pieces, &grant), 350 * MPWC_MIB);
    CU_ASSERT_EQUAL(claim(&planned, 1, pieces, &grant), 100 * MPWC_MIB);
    for (uint32_t rank = 2; rank < 6; rank++) {
        claim(&planned, rank, pieces, &grant);
        CU_ASSERT(grant.kind == MPWC_GRANT_HELP && grant.reader == (rank == 5));
    }
}

static void many_shards_are_not_shared_out(void)
{
    g_auto(Planned) planned = {0};
    for (size_t i = 0; i < 64; i++)
        add_file(&planned, "shard.zst", 100 * MPWC_MIB);
    plan_for(&planned, 4);
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(MpwcPiece));
    simulate(&planned, 4, 1, pieces);
    for (guint i = 0; i < pieces->len; i++)
        CU_ASSERT(!g_array_index(pieces, MpwcPiece, i).streamed);
}

#define FEEDS   5
#define NUMBERS 3000

/* The numbers from `first`, one a line; as UTF-16 the file cannot be divided. */
static void write_numbers(GPtrArray *paths, size_t first, size_t n, bool wide)
{
    g_autoptr(GString) text = g_string_new(wide ? "\xFF\xFE" : "");
    for (size_t number = first; number < first + n; number++) {
        g_autofree char *line = g_strdup_printf("%zu\n", number);
        for (const char *c = line; *c != '\0'; c++)
            g_string_append_len(text, (const char[]){*c, 0}, 1 + wide);
    }
    char *path = g_strdup_printf("%s/%zu", scratch_directory(), first);
    CU_ASSERT(g_file_set_contents(path, text->str, (gssize)text->len, NULL));
    g_ptr_array_add(paths, path);
}

static void check_feeds(MpwcListing *listing, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Cluster) cluster = cluster_new(FEEDS, random);
    const MpwcReaderConfig reader = {
        {.file = {MPWC_IO_READ, 20}}}; /* a process can map only one file */
    g_autoptr(MpwcPlan) plan = mpwc_plan_new(listing, FEEDS, &reader.source);
    g_autoptr(MpwcQueue) queue = mpwc_queue_new(plan);
    MpwcFeed *feeds[FEEDS];
    for (uint32_t i = 0; i < FEEDS; i++)
        feeds[i] = mpwc_feed_new(&(MpwcFeedConfig){reader, cluster_mail(cluster, i),
                                                   i == 0 ? queue : NULL, FEEDS, 2000});

    uint8_t seen[NUMBERS] = {0};
    MpwcReadTally tally = {0};
    uint32_t done = 0;
    for (size_t turn = 0; done < FEEDS && turn < 1000000; turn++) {
        MpwcFeed *feed = feeds[below(random, FEEDS)];
        bool was_done = mpwc_feed_is_done(feed), moved;
        MpwcBlock block;
        mpwc_feed_serve(feed);
        CU_ASSERT_FATAL(mpwc_feed_next(feed, &block, &tally, &moved, NULL));
        MpwcLines lines = {.rest = block.text};
        for (MpwcBytes line; mpwc_lines_next(&lines, &line);)
            seen[g_ascii_strtoull((const char *)line.data, NULL, 10)]++;
        done += mpwc_feed_is_done(feed) && !was_done;
    }
    CU_ASSERT_EQUAL(done, FEEDS);
    for (size_t number = 0; number < NUMBERS; number++)
        CU_ASSERT_EQUAL(seen[number], 1);
    CU_ASSERT(mpwc_feed_shared_bytes(feeds[0]) > 1000);
    for (uint32_t i = 0; i < FEEDS; i++)
        mpwc_feed_free(feeds[i]);
}

static void feeds_give_every_line_to_one_rank(void)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    write_numbers(paths, 0, 600, false);
    write_numbers(paths, 600, 2000, true);
    write_numbers(paths, 2600, NUMBERS - 2600, true);
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(MpwcFile));
    for (guint i = 0; i < paths->len; i++) {
        MpwcFile file = {"", paths->pdata[i]};
        mpwc_stamp_deepen(file.name, &file.size, &file.stamp);
        g_array_append_val(files, file);
    }
    for (guint32 seed = 0; seed < 10; seed++)
        check_feeds(&(MpwcListing){.files = files}, seed);
}

CU_TestInfo queue_tests[] = {
    TEST(tasks_cover_every_byte_once),
    TEST(a_slow_rank_does_not_hold_up_the_rest),
    TEST(a_rank_reads_on_where_it_left_off),
    TEST(large_streams_go_first_and_get_the_helpers),
    TEST(many_shards_are_not_shared_out),
    TEST(feeds_give_every_line_to_one_rank),
    CU_TEST_INFO_NULL,
};
