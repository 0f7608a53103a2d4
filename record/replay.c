#include "record/replay.h"

#include "collapse/format.h"
#include "collapse/perf/data/folding.h"
#include "collapse/perf/data/spelling.h"
#include "collapse/perf/names.h"
#include "core/thread.h"
#include "symbols/libdw.h"

#include <time.h>

enum { CPU, OFF_CPU, WALL, METRIC_COUNT };

/* perf's clock is the same measure, so that a check can compare the two. */
static const fk_metric_info cpu = {"cpu",       "cpu-clock",    FK_RUNNING,
                                   "cpu-clock", FK_NANOSECONDS, .is_period = true};
static const fk_metric_info wall = {"wall",
                                    "wall",
                                    FK_RUNNING_OR_WAITING,
                                    .unit = FK_NANOSECONDS,
                                    .title = "Time on the clock",
                                    .is_span = true};

/* The percentage from which a fault is worth a line. */
enum { REAL_SHARE = 5 };

typedef struct player {
    fk_reader *reader;
    const rec_store *store;
    pd_speller speller;
    pd_batch batch;               /* all the locations */
    size_t metrics[METRIC_COUNT]; /* FK_NOWHERE if it is not wanted */
    fk_map nodes;                 /* the profile's, by thread, stack and activity */
    fk_table
        unnamed; /* of fk_count, by pd_code: the processor time that ends in it without a name */
    fk_count in_python; /* the processor time that ends in its interpreter */
    bool has_python_names;
} player;

static void spell_locations(player *self)
{
    const fk_perf_options *options = self->reader->state;
    const pd_codes *codes = &self->store->machine.codes;
    for (uint32_t number = 0; number < codes->locations.count; number++) {
        pd_location location = *fk_perf_location(codes, number);
        if (location.code->jit)
            location = (pd_location){
                location.code,
                .jit_name = fk_jit_place_at(location.code->jit, location.address, UINT64_MAX).name};
        self->has_python_names |= location.code->jit && location.jit_name.length &&
                                  fk_starts_with(location.jit_name, "py::");
        FK_PUSH(self->batch.locations, (pd_spelt_location){location});
    }
    self->batch.kernel = self->store->machine.kernel_identity;
    self->speller = (pd_speller){options, FK_WITH_INLINES | FK_WITH_LINES, !options->drops_inlines,
                                 fk_thread_count((size_t)self->reader->options->threads)};
    fk_perf_spell(&self->speller, &self->batch);
}

static void add_metrics(player *self, const fk_record_options *options)
{
    fk_builder *builder = &self->reader->stacks;
    const fk_metric_info *infos[METRIC_COUNT] = {&cpu, &fk_off_cpu_metric, &wall};
    size_t usual = options->shows_waits ? OFF_CPU : options->is_wall ? WALL : CPU;
    for (size_t i = 0; i < METRIC_COUNT; i++) {
        fk_metric_info info = *infos[i];
        info.is_default = i == usual;
        info.is_asked_for = i == CPU && fk_asks_for_metric(builder->request, cpu.event);
        self->metrics[i] =
            i == CPU || options->is_wall ? fk_add_metric(builder, &info) : FK_NOWHERE;
        self->metrics[i] = fk_wants_metric(builder, &info) ? self->metrics[i] : FK_NOWHERE;
    }
}

static const pd_who *who_of(const player *self, const fk_sample *sample, pd_who *room)
{
    return memcpy(room, fk_map_key(&self->store->threads, sample->thread - 1).data, sizeof *room);
}

typedef struct place {
    fk_node_id node;
    const fk_thread *thread;
} place;

static place place_of(player *self, const fk_sample *sample)
{
    fk_builder *builder = &self->reader->stacks;
    uint32_t key[] = {sample->thread, sample->stack, sample->tags};
    place *known = FK_MAP_ENTRY(&self->nodes, FK_KEY(key), place);
    if (known->node)
        return *known;
    pd_who room;
    const pd_who *who = who_of(self, sample, &room);
    pd_identity identity = fk_perf_identify(self->reader, who);
    if (sample->tags != FK_RUNS)
        fk_push_name(builder, fk_text_frame(builder, fk_text_of(fk_activity_frame(sample->tags))));
    for (fk_node_id node = sample->stack; node;
         node = fk_tree_node(&self->store->tree, node)->parent)
        fk_perf_push_location(
            self->reader,
            &self->batch.locations.items[fk_tree_node(&self->store->tree, node)->name],
            identity.is_java);
    if (identity.root != FK_NO_NAME)
        fk_push_name(builder, identity.root);
    return *known = (place){fk_take_frames(builder, FK_ROOT), identity.thread};
}

static bool is_python(const pd_code *code)
{
    fk_text name = fk_base_name(code->label);
    return code->kind == PD_FILE &&
           (fk_starts_with(name, "python") || fk_starts_with(name, "libpython"));
}

static void play(player *self, const fk_sample *sample)
{
    fk_builder *builder = &self->reader->stacks;
    place at = place_of(self, sample);
    bool runs = sample->tags < FK_WAITS;
    size_t metrics[] = {self->metrics[runs ? CPU : OFF_CPU], self->metrics[WALL]};
    builder->thread = at.thread;
    fk_set_time(builder, FK_MAX(sample->time, builder->profile->extent.first));
    for (size_t i = 0; i < FK_COUNT_OF(metrics); i++)
        if ((builder->metric = metrics[i]) != FK_NOWHERE)
            fk_add_count(builder, at.node, sample->value);
    if (!runs || !sample->stack)
        return;
    const pd_spelt_location *leaf =
        &self->batch.locations.items[fk_tree_node(&self->store->tree, sample->stack)->name];
    if (is_python(leaf->location.code))
        self->in_python += sample->value;
    else if (!leaf->functions[0].at.function.name.length)
        *FK_TABLE_ENTRY(&self->unnamed, FK_KEY(leaf->location.code), fk_count) += sample->value;
}

static void diagnose_unnamed(const player *self)
{
    FK_EACH(const fk_count, time, &self->unnamed) {
        const pd_code *code;
        memcpy(&code, fk_table_key(time).data, sizeof code);
        unsigned share = (unsigned)fk_percent(*time, fk_whole((uint64_t)self->store->run));
        if (share >= REAL_SHARE && code->kind == PD_JIT)
            fk_diagnose(
                self->reader,
                (fk_diagnostic){
                    FK_MISSING_NAMES, share,
                    "start node with --perf-basic-prof, or java with -XX:+PreserveFramePointer and "
                    "then run \"jcmd PID Compiler.perfmap\"; or use the runtime's own profiler"},
                "%u%% of the processor time is in compiled code without names", share);
        else if (share >= REAL_SHARE && code->module && code->module->elf)
            fk_diagnose(self->reader,
                        (fk_diagnostic){FK_MISSING_NAMES, share,
                                        "build it without stripping, or install its debug symbols"},
                        "%u%% of the processor time is in %s, which is stripped", share,
                        code->label.data);
        else if (share >= REAL_SHARE && code->module)
            fk_diagnose(self->reader, (fk_diagnostic){FK_MISSING_NAMES, share, "give --binary"},
                        "%u%% of the processor time is in %s, which cannot be read (%s)", share,
                        code->label.data, code->module->problem);
    }
}

static void diagnose_python(const player *self)
{
    unsigned share = (unsigned)fk_percent(self->in_python, fk_whole((uint64_t)self->store->run));
    if (share >= REAL_SHARE && !self->has_python_names)
        fk_diagnose(self->reader,
                    (fk_diagnostic){FK_MISSING_NAMES, share,
                                    "start Python 3.12 or later with -X perf, or use py-spy"},
                    "%u%% of the processor time is in Python, whose functions have no names",
                    share);
}

static unsigned share_of(uint64_t part, uint64_t whole)
{
    return whole ? (unsigned)(100 * part / whole) : 0;
}

static void diagnose_stacks(fk_reader *reader, const rec_store *store)
{
    unsigned share = share_of(store->lost_samples, store->stacks + store->lost_samples);
    if (store->lost_samples)
        fk_diagnose(reader,
                    (fk_diagnostic){FK_LOST_SAMPLES, share, "lower --frequency or --stack-size",
                                    .is_minor = !share},
                    "%s%u%% of the samples were lost", share ? "" : "under ", FK_MAX(share, 1));
    if ((share = share_of(store->flawed[PD_COPY_TOO_SMALL], store->stacks)) >= REAL_SHARE)
        fk_diagnose(reader,
                    (fk_diagnostic){FK_BROKEN_STACKS, share,
                                    "give --engine ptrace, which copies stacks of any depth"},
                    "%u%% of the stacks are deeper than --stack-size, and lack their outer frames",
                    share);
    if ((share = share_of(store->flawed[PD_NO_FRAME_POINTERS], store->stacks)) >= 25)
        fk_diagnose(reader, (fk_diagnostic){FK_BROKEN_STACKS, share, "leave out --frame-pointers"},
                    "%u%% of the stacks stop at their first frame, in code without frame pointers",
                    share);
    if (store->flawed[PD_NO_UNWINDER])
        fk_diagnose(reader, (fk_diagnostic){FK_BROKEN_STACKS, .advice = fk_libdw_problem()},
                    "only code with frame pointers has its callers");
}

static void read_recording(fk_reader *reader)
{
    const rec_replay *replay = reader->options->source;
    player self = {reader, replay->store};
    fk_builder *builder = &reader->stacks;
    FK_SET_FIELD(builder->profile->format, FK_TEXT("flamekit"));
    builder->profile->recorded_at = time(NULL) - (fk_monotonic_time() - replay->start) / SECOND;
    builder->has_thread_roots = builder->is_in_time_order = true;
    fk_start_perf_naming(reader);
    add_metrics(&self, replay->options);
    spell_locations(&self);
    fk_set_time(builder, replay->start);
    for (fk_sample_cursor at = fk_first_sample(&replay->store->log);
         !fk_has_failed(reader) && fk_next_sample(&at);)
        play(&self, &at.sample);
    fk_set_time(builder, replay->end);
    diagnose_stacks(reader, replay->store);
    diagnose_unnamed(&self);
    diagnose_python(&self);
    reader->records++;

    fk_perf_speller_free(&self.speller);
    free(self.batch.locations.items);
    fk_map_free(&self.nodes);
    fk_table_free(&self.unnamed);
}

static const fk_format recording_format = {.naming = &fk_perf_naming,
                                           .compat_naming = &fk_compat_perf_naming,
                                           .read = read_recording,
                                           .is_binary = true};

fk_loaded fk_replay(fk_profile *profile, const rec_replay *replay, const fk_load_options *options,
                    fk_log *log)
{
    fk_load_options all = *options;
    all.format = "perf"; /* for its options */
    all.source_format = &recording_format;
    all.source = replay;
    return fk_load_input(profile, &(fk_input){"the recording"}, &all, log);
}
