#include "collapse/perf/data/data.h"

#include "collapse/addresses.h"
#include "collapse/perf/data/folding.h"
#include "collapse/perf/data/samples.h"
#include "collapse/perf/data/spelling.h"
#include "core/thread.h"

#include <inttypes.h>

typedef struct data_reader {
    fk_reader *reader;
    pd_recording recording;
    pd_container container;
    pd_machine machine;
    pd_sampler sampler;
    pd_speller speller;
    pd_health health;
    pd_folder *folder;
    fk_relay *to_folder;
    pd_ending ending;
} data_reader;

/* As with perf, DWARF stacks show their inlined calls unasked. */
static void choose_detail(data_reader *self)
{
    const fk_perf_options *options = self->reader->state;
    bool has_copies = false;
    for (size_t i = 0; i < self->recording.events.count; i++)
        has_copies |= (self->recording.events.items[i].fields & PD_STACK_USER) != 0;
    bool shows_inlines = options->adds_inlines || (has_copies && !options->drops_inlines);
    bool shows_lines = options->srcline || (options->adds_inlines && options->context);
    self->speller.shows_inlines = shows_inlines;
    self->speller.detail = (shows_inlines ? FK_WITH_INLINES : 0U) |
                           (shows_lines ? FK_WITH_LINES : 0U) |
                           fk_wanted_lines(&self->reader->stacks);
    self->sampler.wants_waits = fk_perf_has_waits(&self->recording) &&
                                fk_wants_metric(&self->reader->stacks, &fk_off_cpu_metric);
}

static void spell_batch(void *context, void *batch)
{
    data_reader *self = context;
    fk_perf_spell(&self->speller, batch);
    fk_relay_pass(self->to_folder, batch);
}

/* A pipe describes its events in its first records, so folding starts with the first sample. */
static bool handle_record(void *context, pd_record record, fk_log *log)
{
    data_reader *self = context;
    if (record.type == PD_SAMPLE && !self->sampler.relay) {
        choose_detail(self);
        bool uses_threads = self->speller.threads > 1;
        self->to_folder = fk_relay_start(fk_perf_fold_batch, self->folder, uses_threads);
        self->sampler.relay = fk_relay_start(spell_batch, self, uses_threads);
    }
    return fk_perf_handle_record(&self->sampler, record, log);
}

static bool read_samples(data_reader *self, fk_log *log)
{
    self->folder = fk_perf_folder_new(self->reader, &self->health);
    bool ok = fk_perf_read_records(&self->container, &self->recording, handle_record, self,
                                   &self->ending, log);
    fk_perf_sampler_finish(&self->sampler);
    if (self->sampler.relay) {
        fk_relay_finish(self->sampler.relay);
        fk_relay_finish(self->to_folder);
    }
    fk_perf_folder_free(self->folder);
    return ok && fk_symbolizer_report(self->machine.codes.symbolizer, log);
}

static void report_ending(data_reader *self)
{
    fk_reader *reader = self->reader;
    if (self->container.is_unfinished)
        fk_reader_warn(reader, FK_CUT_SHORT,
                       "it is cut short, as perf was killed while recording; using what it holds");
    else if (self->ending.is_cut)
        fk_reader_warn(reader, FK_CUT_SHORT,
                       "it is cut short at byte %" PRIu64 "; using what it holds",
                       self->ending.position);
    else if (self->container.lacks_features)
        fk_reader_warn(
            reader, FK_CUT_SHORT,
            "it is cut short after its samples, in the part that names events and builds");
    if (self->ending.has_trace)
        fk_diagnose(reader, (fk_diagnostic){FK_LEFT_OUT, .advice = "perf script decodes that"},
                    "its hardware trace is left out");
    if (self->sampler.samples_of_no_event)
        fk_reader_warn(
            reader, FK_CUT_SHORT, "left out %" PRIu64 " sample%s of no event that it describes",
            self->sampler.samples_of_no_event, fk_plural(self->sampler.samples_of_no_event));
    /* Each pause lasts until the next tick, and costs at least a sample. */
    uint64_t throttles = self->sampler.throttles;
    if (throttles)
        fk_diagnose(reader,
                    (fk_diagnostic){FK_LOST_SAMPLES, .advice = "record with a lower frequency (-F)",
                                    .is_minor = throttles < self->sampler.samples / 100},
                    "the kernel paused sampling %" PRIu64 " time%s, as samples came too fast",
                    throttles, fk_plural(throttles));
    if (!self->sampler.samples)
        fk_reader_warn(reader, FK_FEW_SAMPLES, "it has no samples");
}

static void offer_waits(data_reader *self)
{
    fk_reader *reader = self->reader;
    const fk_request *request = reader->stacks.request;
    if (!fk_perf_has_waits(&self->recording)) {
        if (fk_asks_for_metric(request, fk_off_cpu_metric.name))
            fk_reader_fail(reader, "there is no metric \"off-cpu\"; record with: perf record -g -e "
                                   "sched:sched_switch --switch-events");
    } else if (self->sampler.samples || request->metric) { /* or it would become the default */
        fk_add_metric(&reader->stacks, &fk_off_cpu_metric);
        if (!request->metric && self->recording.events.count == 1)
            fk_reader_remark(reader,
                             "this counts switches; --metric off-cpu gives the time waited");
    }
}

static void report(data_reader *self)
{
    const pd_sampler *sampler = &self->sampler;
    offer_waits(self);
    if (fk_has_failed(self->reader))
        return;
    report_ending(self);
    fk_perf_report_health(self->reader, &self->health, sampler->samples,
                          FK_MAX(sampler->lost_records, sampler->lost_samples),
                          self->speller.kernel_problem);
}

static void read_perf_data(fk_reader *reader)
{
    const fk_perf_options *options = reader->state;
    fk_input *input = fk_reader_input(reader);
    data_reader *self = fk_alloc(1, sizeof *self);
    pd_locator *locator = fk_alloc_zeroed(1, sizeof *locator);
    locator->machine = &self->machine;
    locator->container = &self->container;
    locator->shows_addresses = options->addrs;
    *self = (data_reader){
        reader,
        .machine = {.codes = {&self->recording, fk_symbolizer_new(&options->symbols),
                              options->symbols.sysroot, input->path}},
        .sampler = {&self->recording, locator},
        .speller = {options, .threads = fk_thread_count((size_t)reader->options->threads)},
    };
    fk_log log = reader->log;
    if (fk_perf_open_container(&self->container, input, &self->recording, &log) &&
        read_samples(self, &log))
        report(self);
    else
        fk_reader_fail(reader, "%s", log.error);
    reader->records++;

    fk_perf_health_free(&self->health);
    fk_perf_speller_free(&self->speller);
    fk_perf_machine_free(&self->machine);
    fk_perf_container_free(&self->container);
    fk_perf_recording_free(&self->recording);
    free(locator);
    free(self);
}

const fk_format fk_perf_data_format = {
    .summary = "a perf.data recording",
    .naming = &fk_perf_naming,
    .compat_naming = &fk_compat_perf_naming,
    .recognise = fk_is_perf_data,
    .read = read_perf_data,
    .end_file = fk_end_perf_file,
    .is_binary = true,
};
