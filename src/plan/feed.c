#include "plan/feed.h"

#include "input/background.h"
#include "input/bundle.h"
#include "plan/sharing.h"

/* The next task is claimed when this one has about this long to go: more than rank 0 takes to
 * answer on a crowded core. Any earlier, and a large file could wait here while another rank is
 * idle. */
#define CLAIM_AHEAD_US 20000

/* A helper has this many blocks waiting, to outlast a pause of the reader. */
#define BLOCKS_AHEAD 16

typedef enum {
    CLAIMING,
    READING,
    HELPING,
    DONE,
} State;

struct MpwcFeed {
    MpwcFeedConfig config;
    State state;
    MpwcClaims claims;
    MpwcSharing sharing;
    uint64_t shared_bytes;
    uint32_t helped;
    MpwcBytes bundle; /* what is left of the last block, if that was one */

    MpwcBuffer task;
    MpwcReader *reader;
    MpwcBackground *background; /* takes the reader's place for a task with pipes */
    uint64_t task_bytes, bytes_read;
    int64_t started;
};

MpwcFeed *mpwc_feed_new(const MpwcFeedConfig *config)
{
    MpwcFeed *feed = g_new(MpwcFeed, 1);
    *feed = (MpwcFeed){*config,
                       CLAIMING,
                       {config->mail, config->queue},
                       {config->mail, config->sharing_budget,
                        BLOCKS_AHEAD * config->reader.source.file.block_bytes},
                       .reader = mpwc_reader_new(&config->reader)};
    mpwc_claims_open(&feed->claims, config->ranks);
    return feed;
}

void mpwc_feed_free(MpwcFeed *feed)
{
    g_clear_pointer(&feed->background, mpwc_background_free);
    mpwc_reader_free(feed->reader);
    mpwc_dividers_forget();
    mpwc_sharing_clear(&feed->sharing);
    mpwc_buffer_clear(&feed->task);
    g_free(feed);
}

void mpwc_feed_serve(MpwcFeed *feed)
{
    mpwc_claims_serve(&feed->claims);
    mpwc_sharing_serve(&feed->sharing);
}

static void start_task(MpwcFeed *feed)
{
    const MpwcBytes task = mpwc_buffer_bytes(&feed->task);
    bool slow = false;
    feed->task_bytes = feed->bytes_read = 0;
    MpwcBytes rest = task;
    for (MpwcPiece piece; mpwc_task_next(&rest, &piece);) {
        feed->task_bytes += piece.end - piece.begin;
        slow |= piece.slow;
    }
    if (slow && feed->config.ranks > 1)
        feed->background = mpwc_background_new(&feed->config.reader, task);
    else
        mpwc_reader_start(feed->reader, task);
    feed->started = g_get_monotonic_time();
    feed->state = READING;
}

static bool claim(MpwcFeed *feed)
{
    g_clear_pointer(&feed->background, mpwc_background_free);
    mpwc_claims_ask(&feed->claims);
    mpwc_claims_serve(&feed->claims);
    MpwcGrant grant;
    if (!mpwc_claims_receive(&feed->claims, &grant, &feed->task))
        return false;
    if (grant.kind == MPWC_GRANT_TASK) {
        start_task(feed);
        return true;
    }
    mpwc_sharing_close(&feed->sharing);
    feed->state = grant.kind == MPWC_GRANT_HELP ? HELPING : DONE;
    feed->helped = grant.reader;
    if (feed->state == HELPING)
        mpwc_sharing_offer(&feed->sharing, feed->helped);
    return true;
}

static bool is_nearly_read(const MpwcFeed *feed)
{
    double elapsed = (double)(g_get_monotonic_time() - feed->started);
    double left = (double)(feed->task_bytes - MIN(feed->bytes_read, feed->task_bytes));
    return left * elapsed < CLAIM_AHEAD_US * (double)feed->bytes_read;
}

static MPWC_CHECKED bool read_block(MpwcFeed *feed, MpwcBlock *block, MpwcReadTally *tally,
                                    GError **error)
{
    MpwcBackground *background = feed->background;
    const uint64_t before = tally->bytes;
    bool read = background != NULL ? mpwc_background_next(background, block, tally, error)
                                   : mpwc_reader_next(feed->reader, block, tally, error);
    feed->bytes_read += tally->bytes - before;
    if (background != NULL ? mpwc_background_is_done(background)
                           : mpwc_reader_is_done(feed->reader))
        feed->state = CLAIMING;
    else if (feed->config.queue == NULL && !feed->claims.asked && is_nearly_read(feed))
        mpwc_claims_ask(&feed->claims);
    if (block->streamed && block->text.size > 0 && mpwc_sharing_give(&feed->sharing, block)) {
        feed->shared_bytes += block->text.size;
        block->text.size = 0;
    }
    return read;
}

static MPWC_CHECKED bool take_block(MpwcFeed *feed, MpwcBlock *block, MpwcReadTally *tally,
                                    bool *moved, GError **error)
{
    *block = (MpwcBlock){0};
    switch (feed->state) {
    case CLAIMING:
        *moved = claim(feed);
        break;
    case READING:
        *moved = feed->background == NULL || mpwc_background_is_ready(feed->background);
        return !*moved || read_block(feed, block, tally, error);
    case HELPING:
        *moved = mpwc_sharing_receive(&feed->sharing, feed->helped, block);
        if (*moved && block->text.size == 0)
            feed->state = CLAIMING;
        break;
    case DONE:
        *moved = false;
        break;
    }
    return true;
}

bool mpwc_feed_next(MpwcFeed *feed, MpwcBlock *block, MpwcReadTally *tally, bool *moved,
                    GError **error)
{
    if (feed->bundle.size == 0) {
        if (!take_block(feed, block, tally, moved, error))
            return false;
        feed->bundle.data = block->text.data;
        feed->bundle.size = block->is_bundle ? block->text.size : 0;
    }
    if (mpwc_bundle_next(&feed->bundle, block))
        *moved = true;
    return true;
}

bool mpwc_feed_is_done(const MpwcFeed *feed)
{
    return feed->state == DONE;
}

const MpwcReader *mpwc_feed_reader(const MpwcFeed *feed)
{
    return feed->reader;
}

uint64_t mpwc_feed_shared_bytes(const MpwcFeed *feed)
{
    return feed->shared_bytes;
}
