#include "input/background.h"

#include "base/error.h"
#include "input/bundle.h"

#define STEPS 4

/* What one call of the reader gave. */
typedef struct {
    MpwcBlock block;
    MpwcBuffer copy; /* of what the block points to */
    MpwcReadTally tally;
    GError *error;
    bool last;
} Step;

struct MpwcBackground {
    MpwcReader *reader;
    atomic_bool cancelled;
    GThread *thread;
    Step steps[STEPS];
    GAsyncQueue *vacant, *taken;
    Step *given;
};

/* What the reader gave lasts only until its next call. A block without a path has nothing else. */
static void keep_block(Step *step)
{
    if (step->block.start.path == NULL)
        return;
    step->copy.size = 0;
    mpwc_bundle_add(&step->copy, &step->block);
    MpwcBytes bundle = mpwc_buffer_bytes(&step->copy);
    mpwc_bundle_next(&bundle, &step->block);
}

static gpointer read_ahead(gpointer data)
{
    MpwcBackground *background = data;
    for (bool last = false; !last;) {
        Step *step = g_async_queue_pop(background->vacant);
        if (background->cancelled)
            break;
        step->tally = (MpwcReadTally){0};
        bool read = mpwc_reader_next(background->reader, &step->block, &step->tally, &step->error);
        keep_block(step);
        last = step->last = mpwc_reader_is_done(background->reader) ||
                            (!read && step->error->code != MPWC_ERROR_INPUT);
        g_async_queue_push(background->taken, step);
    }
    return NULL;
}

MpwcBackground *mpwc_background_new(const MpwcReaderConfig *config, MpwcBytes task)
{
    MpwcBackground *background = g_new0(MpwcBackground, 1);
    MpwcReaderConfig cancellable = *config;
    cancellable.source.file.cancelled = &background->cancelled;
    background->reader = mpwc_reader_new(&cancellable);
    mpwc_reader_start(background->reader, task);
    background->vacant = g_async_queue_new();
    background->taken = g_async_queue_new();
    for (size_t i = 0; i < STEPS; i++)
        g_async_queue_push(background->vacant, &background->steps[i]);
    background->thread = g_thread_new("reader", read_ahead, background);
    return background;
}

void mpwc_background_free(MpwcBackground *background)
{
    background->cancelled = true;
    g_async_queue_push(background->vacant, background->steps); /* only to wake the thread */
    g_thread_join(background->thread);
    for (Step *step = background->steps; step < background->steps + STEPS; step++) {
        mpwc_buffer_clear(&step->copy);
        g_clear_error(&step->error);
    }
    g_async_queue_unref(background->vacant);
    g_async_queue_unref(background->taken);
    mpwc_reader_free(background->reader);
    g_free(background);
}

bool mpwc_background_is_ready(const MpwcBackground *background)
{
    return g_async_queue_length(background->taken) > 0;
}

bool mpwc_background_is_done(const MpwcBackground *background)
{
    return background->given != NULL && background->given->last;
}

static void add_tally(MpwcReadTally *tally, const MpwcReadTally *other)
{
    for (size_t i = 0; i < sizeof *tally / sizeof(uint64_t); i++)
        ((uint64_t *)tally)[i] += ((const uint64_t *)other)[i];
}

bool mpwc_background_next(MpwcBackground *background, MpwcBlock *block, MpwcReadTally *tally,
                          GError **error)
{
    if (background->given != NULL)
        g_async_queue_push(background->vacant, background->given);
    Step *step = background->given = g_async_queue_pop(background->taken);
    *block = step->block;
    add_tally(tally, &step->tally);
    if (step->error == NULL)
        return true;
    g_propagate_error(error, g_steal_pointer(&step->error));
    return false;
}
