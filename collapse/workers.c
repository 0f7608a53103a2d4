#include "collapse/workers.h"

#include "core/thread.h"
#include "profile/homonyms.h"
#include "profile/merge.h"

#include <inttypes.h>

enum { BLOCK_SIZE = 128 << 10 };

typedef struct worker {
    fk_reader reader;
    const fk_format *format;
    fk_task task;
    char gap[128]; /* so that neighbours share no line of the processor's cache */
} worker;

static size_t useful_threads(const fk_work *work, const fk_feed *feed, const fk_profile *profile)
{
    if (!work->format->cut || profile->is_timeline)
        return 1;
    size_t threads = fk_thread_count((size_t)work->options->threads);
    uint64_t blocks = feed->input->size / feed->block_size + 1;
    return feed->input->size && blocks < threads ? (size_t)blocks : threads;
}

/* Makes a limit that the builder has passed the reader's own failure. */
static void take_over_failure(fk_reader *reader)
{
    if (reader->stacks.failure)
        fk_reader_fail(reader, "%s", reader->stacks.failure);
}

static void run(void *argument)
{
    worker *self = argument;
    fk_reader *reader = &self->reader;
    self->format->read(reader);
    take_over_failure(reader);
    fk_feed_leave(&reader->source, reader->failed);
    fk_buffer_free(&reader->source.block);
}

static void free_reader(fk_reader *reader)
{
    fk_builder_free(&reader->stacks);
    fk_buffer_free(&reader->scratch);
}

/* Starts a copy of `model` with a profile of its own. */
static bool start_helper(worker *helper, const worker *model)
{
    *helper = *model;
    helper->reader.stacks.profile = fk_profile_new();
    bool started = fk_task_start(&helper->task, run, helper);
    if (!started)
        fk_profile_free(helper->reader.stacks.profile);
    return started;
}

/* Moves what `helper` found to `reader`. Of two failures the one earlier in the file stands. */
static void absorb(fk_reader *reader, fk_reader *helper)
{
    reader->records += fk_understood(helper);
    reader->lacks_ending |= helper->lacks_ending;
    reader->has_gap |= helper->has_gap;
    fk_skip_lines(reader, helper->skips.first, helper->skips.count, helper->skips.cause);
    if (helper->failed &&
        (!reader->failed || fk_place_before(helper->source.place, reader->source.place))) {
        reader->failed = true;
        reader->source = helper->source;
        reader->log = helper->log;
    }
    free_reader(helper);
    if (reader->failed)
        fk_profile_free(helper->stacks.profile);
    else if (!fk_profile_absorb(reader->stacks.profile, helper->stacks.profile))
        fk_reader_fail(reader, FK_TOTAL_TOO_LARGE);
}

static void end_file(const fk_format *format, fk_reader *reader)
{
    if (format->end_file)
        format->end_file(reader);
    take_over_failure(reader);
    reader->stacks.profile->has_thread_roots |= reader->stacks.has_thread_roots;
    if (reader->stacks.naming.tells_files_apart)
        fk_tell_homonyms_apart(reader->stacks.profile);

    fk_metric_info *info = &fk_main_metric(reader->stacks.profile)->info;
    if (!info->name[0])
        *info = format->metric ? *format->metric : (fk_metric_info){.name = "samples"};
}

static bool report(const fk_work *work, fk_reader *reader, fk_outcome *outcome, fk_log *log)
{
    const fk_feed *feed = reader->source.feed;
    const char *name = feed->input->name;
    *outcome = (fk_outcome){.records = fk_understood(reader),
                            .skipped = reader->skips.count,
                            .first_skipped_line = fk_feed_line_number(feed, reader->skips.first),
                            .first_skip_cause = reader->skips.cause,
                            .has_gap = reader->has_gap};
    if (feed->ending == 0 && feed->ends_mid_line)
        outcome->sign_of_cut = "the last line has no ending";
    else if (feed->ending == 0 && reader->lacks_ending)
        outcome->sign_of_cut = "it lacks its closing lines";

    if (feed->ending == FK_READ_CUT_SHORT && work->format->survives_cut && reader->stacks.added)
        fk_reader_warn(reader, FK_CUT_SHORT, "%s; using what it holds", feed->read_log.error);
    else if (feed->ending < 0)
        return fk_fail(log, "%s: %s", name, feed->read_log.error);
    if (!reader->failed)
        return true;
    uint64_t line = reader->source.is_at_end ? 0 : fk_feed_line_number(feed, reader->source.place);
    bool is_at_cut = feed->ends_mid_line && !reader->source.unread.length &&
                     reader->source.place.block + 1 == feed->lines.count &&
                     !work->format->is_lenient;
    return line ? fk_fail(log, "%s:%" PRIu64 ": %s%s", name, line, reader->log.error,
                          is_at_cut ? "; the input may be cut short there" : "")
                : fk_fail(log, "%s: %s", name, reader->log.error);
}

bool fk_run_workers(const fk_work *work, fk_input *input, fk_profile *profile, fk_outcome *outcome,
                    fk_log *log)
{
    const fk_load_options *options = work->options;
    fk_feed feed = {.input = input,
                    .block_size = options->block_size ? options->block_size : BLOCK_SIZE,
                    .drops_unended_line = work->format->survives_cut};
    size_t threads = useful_threads(work, &feed, profile);
    feed.cut = threads > 1 ? work->format->cut : NULL;
    fk_feed_start(&feed);
    if (threads == 1 && input->is_file && input->is_decoded && !input->size &&
        fk_thread_count((size_t)options->threads) > 1)
        input->stream = fk_read_ahead_stream(input->stream);

    worker *workers = fk_alloc(threads, sizeof *workers);
    workers[0] = (worker){.format = work->format,
                          .reader = {.state = work->state,
                                     .file_state = work->file_state,
                                     .state_lock = work->state_lock,
                                     .options = options,
                                     .compat = options->compat,
                                     .file_name = input->name,
                                     .source = {.feed = &feed},
                                     .stacks = fk_builder_start(profile, &options->request),
                                     .log = {.warn = log->warn, .context = log->context}}};
    const fk_naming *naming = options->compat && work->format->compat_naming
                                  ? work->format->compat_naming
                                  : work->format->naming;
    if (naming)
        workers[0].reader.stacks.naming = *naming;

    /* A thread that cannot start only leaves more blocks for the others. */
    size_t started = 1;
    while (started < threads && start_helper(&workers[started], &workers[0]))
        started++;
    run(&workers[0]);
    fk_reader *reader = &workers[0].reader;
    for (size_t i = 1; i < started; i++) {
        fk_task_finish(&workers[i].task);
        absorb(reader, &workers[i].reader);
    }
    if (!reader->failed)
        end_file(work->format, reader);

    bool ok = report(work, reader, outcome, log);
    free_reader(reader);
    free(workers);
    fk_feed_free(&feed);
    return ok;
}
