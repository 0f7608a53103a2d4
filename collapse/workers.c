#include "collapse/workers.h"

#include "core/thread.h"

#include <inttypes.h>

enum { BLOCK_SIZE = 512 << 10 };

typedef struct worker {
    fk_reader reader;
    const fk_format *format;
    pthread_t thread;
    char gap[128]; /* so that neighbours share no line of the processor's cache */
} worker;

static size_t useful_threads(const fk_work *work, const fk_feed *feed, const fk_profile *profile)
{
    if (!work->format->cut || profile->is_timeline)
        return 1;
    size_t threads = fk_thread_count(work->threads);
    uint64_t blocks = feed->input->size / feed->block_size + 1;
    return feed->input->size && blocks < threads ? (size_t)blocks : threads;
}

static void *run(void *argument)
{
    worker *self = argument;
    self->format->read(&self->reader);
    fk_feed_leave(&self->reader);
    fk_buffer_free(&self->reader.block);
    fk_buffer_free(&self->reader.scratch);
    free(self->reader.frames.items);
    free(self->reader.deferred.items);
    fk_buffer_free(&self->reader.deferred_texts);
    return NULL;
}

/* Starts a copy of `model` with a profile of its own. */
static bool start_helper(worker *helper, const worker *model)
{
    *helper = *model;
    helper->reader.profile = fk_profile_new();
    bool started = fk_start_thread(&helper->thread, run, helper);
    if (!started)
        fk_profile_free(helper->reader.profile);
    return started;
}

/* Adds what `helper` found to `reader`. Of two failures the one earlier in the file stands. */
static void absorb(fk_reader *reader, const fk_reader *helper)
{
    reader->records += helper->records;
    fk_skip_lines(reader, helper->skips.first, helper->skips.count, helper->skips.cause);
    if (helper->failed && (!reader->failed || fk_place_before(helper->place, reader->place))) {
        reader->failed = true;
        reader->place = helper->place;
        reader->is_at_end = helper->is_at_end;
        reader->log = helper->log;
    }
    if (!reader->failed && !fk_profile_absorb(reader->profile, helper->profile))
        fk_reader_fail(reader, FK_TOTAL_TOO_LARGE);
}

static bool report(const fk_work *work, const fk_reader *reader, fk_outcome *outcome, fk_log *log)
{
    const fk_feed *feed = reader->feed;
    const char *name = feed->input->name;
    *outcome = (fk_outcome){.records = reader->records,
                            .skipped = reader->skips.count,
                            .first_skipped_line = fk_feed_line_number(feed, reader->skips.first),
                            .first_skip_cause = reader->skips.cause};
    if (feed->ending == 0 && feed->ends_mid_line)
        outcome->sign_of_cut = "the last line has no ending";
    else if (feed->ending == 0 && reader->lacks_ending)
        outcome->sign_of_cut = "it lacks its closing lines";
    reader->profile->is_partial |= feed->ending < 0;

    if (feed->ending == FK_READ_CUT_SHORT && work->format->survives_cut)
        fk_warn(log, "%s: %s; using what it holds", name, feed->read_log.error);
    else if (feed->ending < 0)
        return fk_fail(log, "%s: %s", name, feed->read_log.error);
    if (!reader->failed)
        return true;
    uint64_t line = reader->is_at_end ? 0 : fk_feed_line_number(feed, reader->place);
    return line ? fk_fail(log, "%s:%" PRIu64 ": %s", name, line, reader->log.error)
                : fk_fail(log, "%s: %s", name, reader->log.error);
}

bool fk_run_workers(const fk_work *work, fk_input *input, fk_profile *profile, fk_outcome *outcome,
                    fk_log *log)
{
    fk_feed feed = {.input = input,
                    .block_size = work->block_size ? work->block_size : BLOCK_SIZE,
                    .drops_unended_line = work->format->survives_cut};
    size_t threads = useful_threads(work, &feed, profile);
    feed.cut = threads > 1 ? work->format->cut : NULL;
    fk_feed_start(&feed);
    if (threads == 1 && input->is_file && input->is_decoded && !input->size &&
        fk_thread_count(work->threads) > 1)
        input->stream = fk_read_ahead_stream(input->stream);

    worker *workers = fk_alloc(threads, sizeof *workers);
    workers[0] = (worker){.format = work->format,
                          .reader = {.state = work->state,
                                     .compat = work->compat,
                                     .allows_two_counts = work->allows_two_counts,
                                     .file_name = input->name,
                                     .profile = profile,
                                     .log = {.warn = log->warn, .context = log->context},
                                     .feed = &feed}};
    /* A thread that cannot start only leaves more blocks for the others. */
    size_t started = 1;
    while (started < threads && start_helper(&workers[started], &workers[0]))
        started++;
    run(&workers[0]);
    for (size_t i = 1; i < started; i++) {
        pthread_join(workers[i].thread, NULL);
        absorb(&workers[0].reader, &workers[i].reader);
        fk_profile_free(workers[i].reader.profile);
    }

    bool ok = report(work, &workers[0].reader, outcome, log);
    free(workers);
    fk_feed_free(&feed);
    return ok;
}
