/* The format "perf": its options and its state, which serve both its text and perf.data. */
#include "collapse/format.h"
#include "collapse/perf/data/data.h"
#include "collapse/perf/script.h"

static bool begin_perf(void *state, const fk_run *run, fk_log *log)
{
    fk_perf_options *options = state;
    options->events.is_asked_for = run->options->request.metric;
    options->kernel |= options->all;
    options->jit |= options->all;
    if (options->events.filter && !*options->events.filter)
        options->events.filter = NULL;
    if (options->adds_inlines && options->drops_inlines)
        return fk_fail(log, "--inline and --no-inline cannot both be given");
    return fk_check_symbolizer_options(&options->symbols, log);
}

/* With --inline, all files of text share one symbolizer, and so are read one at a time. */
static bool keep_perf_file(void *state, const void *file_state, bool is_counted)
{
    fk_perf_options *options = state;
    const fk_perf_options *file = file_state;
    return fk_keep_events(&options->events, &file->events.seen, is_counted) &&
           !options->adds_inlines;
}

static bool finish_perf(void *opaque, const fk_run *run, fk_profile *sum, uint64_t records,
                        fk_log *log)
{
    (void)run, (void)sum, (void)records;
    fk_perf_state *state = opaque;
    fk_report_events(&state->options.events, log);
    return !state->inliner.symbolizer || fk_symbolizer_report(state->inliner.symbolizer, log);
}

static void release_perf(void *opaque)
{
    fk_perf_state *state = opaque;
    fk_perf_seen_free(&state->options.events.seen);
    fk_inliner_free(&state->inliner);
    fk_symbolizer_options_free(&state->options.symbols);
}

#define FIELD(name) offsetof(fk_perf_state, options.name)

static const fk_option options[] = {
    {"pid", FK_FLAG, FIELD(pid), NULL, "add the process id to the root frame", FK_FROM_SCRIPT},
    {"tid", FK_FLAG, FIELD(tid), NULL, "add the process and thread ids to the root frame",
     FK_FROM_SCRIPT},
    {"no-comm", FK_FLAG, FIELD(no_comm), NULL, "leave out the root frame that names the thread"},
    {"kernel", FK_FLAG, FIELD(kernel), NULL, "mark kernel frames with _[k]", FK_FROM_SCRIPT},
    {"jit", FK_FLAG, FIELD(jit), NULL, "mark just-in-time compiled frames with _[j]",
     FK_FROM_SCRIPT},
    {"all", FK_FLAG, FIELD(all), NULL, "both --kernel and --jit", FK_FROM_SCRIPT},
    {"addrs", FK_FLAG, FIELD(addrs), NULL, "show the address of a frame that has no symbol",
     FK_FROM_SCRIPT},
    {"event-filter", FK_STRING, FIELD(events.filter), "EVENT",
     "keep this event (default: the first in the input)", FK_FROM_SCRIPT | FK_SELECTS},
    {"samples", FK_FLAG, FIELD(events.counts_samples), NULL,
     "count each sample as 1, not as its period"},
    {"inline", FK_FLAG, FIELD(adds_inlines), NULL,
     "add the inlined calls, from the recorded files' debug information", FK_FROM_SCRIPT},
    {"no-inline", FK_FLAG, FIELD(drops_inlines), NULL,
     "leave out the inlined calls that DWARF stacks have"},
    {"context", FK_FLAG, FIELD(context), NULL, "with --inline, add each call's file and line",
     FK_FROM_SCRIPT},
    {"srcline", FK_FLAG, FIELD(srcline), NULL,
     "add each frame's file and line to its name (text needs perf script -F +srcline)",
     FK_FROM_SCRIPT},
    FK_SYMBOLIZER_OPTIONS(FIELD(symbols)),
    {0},
};

const fk_format fk_perf_format = {
    .summary = "perf script output",
    .example = "perf record -g -- ./program\n"
               "stackcollapse-perf --all perf.data | flamegraph > cpu.svg\n"
               "perf script | stackcollapse-perf --all | flamegraph > cpu.svg",
    .how_to_get_lines = "build with debug information (-g, or debug = true for cargo) and give "
                        "perf.data itself, or the text of perf script -F +srcline",
    .state_size = sizeof(fk_perf_state),
    .options = options,
    .naming = &fk_perf_naming,
    .compat_naming = &fk_compat_perf_naming,
    .recognise = fk_recognise_perf_text,
    .begin = begin_perf,
    .read = fk_read_perf_text,
    .cut = fk_cut_perf_text,
    .end_file = fk_end_perf_text,
    .keep_file = keep_perf_file,
    .finish = finish_perf,
    .release = release_perf,
    .binary_form = &fk_perf_data_format,
};
