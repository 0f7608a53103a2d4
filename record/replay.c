#include "record/replay.h"

#include "collapse/format.h"
#include "collapse/perf/data/folding.h"
#include "collapse/perf/data/spelling.h"
#include "collapse/perf/names.h"
#include "core/thread.h"
#include "record/health.h"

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

static const fk_metric_info resident[REC_MOMENT_COUNT] = {
    {"resident", "bytes", FK_RESIDENT_AT_PEAK, .unit = FK_BYTES,
     .title = "Resident memory at the peak", .colors = "mem", .is_default = true},
    {"resident-at-exit", "bytes", FK_RESIDENT, .unit = FK_BYTES,
     .title = "Resident memory at the end", .colors = "mem"}};

typedef struct player {
    fk_reader *reader;
    const rec_store *store;
    pd_speller speller;
    pd_batch batch;               /* all the locations */
    size_t metrics[METRIC_COUNT]; /* FK_NOWHERE if it is not wanted */
    fk_map nodes;                 /* the profile's, by thread, stack and activity */
    rec_health health;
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
        self->health.has_python_names |= location.code->jit && location.jit_name.length &&
                                         fk_starts_with(location.jit_name, "py::");
        FK_PUSH(self->batch.locations, (pd_spelt_location){location});
    }
    self->batch.kernel = self->store->machine.kernel_identity;
    self->speller = (pd_speller){options, FK_WITH_INLINES | FK_WITH_LINES | FK_WITH_FIRST_LINES,
                                 !options->drops_inlines,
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

typedef struct place {
    fk_node_id node;
    const fk_thread *thread;
    bool is_interpreted; /* by the JVM: its last Java method has no name */
} place;

static pd_identity identify(const player *self, uint32_t thread)
{
    pd_who who;
    memcpy(&who, fk_map_key(&self->store->threads, thread - 1).data, sizeof who);
    return fk_perf_identify(self->reader, &who);
}

static const pd_spelt_location *location_at(const player *self, fk_node_id node)
{
    return &self->batch.locations.items[fk_tree_node(&self->store->tree, node)->name];
}

static fk_node_id caller_of(const player *self, fk_node_id node)
{
    return fk_tree_node(&self->store->tree, node)->parent;
}

static bool is_interpreted(const player *self, fk_node_id stack)
{
    while (stack && location_at(self, stack)->location.code->kind != PD_JIT)
        stack = caller_of(self, stack);
    return stack && fk_is(location_at(self, stack)->location.jit_name, "Interpreter");
}

/* The JVM sleeps on a condition, so the system call is the same as for a lock. */
static fk_activity activity_of(const player *self, const fk_sample *sample)
{
    for (fk_node_id node = sample->tags == FK_WAITS_FOR_LOCK ? sample->stack : FK_ROOT; node;
         node = caller_of(self, node)) {
        const pd_spelt_location *at = location_at(self, node);
        if (fk_starts_with(at->functions[at->count - 1]->at.function.name, "JVM_Sleep"))
            return FK_SLEEPS;
    }
    return sample->tags;
}

/* Puts the frames that have been pushed on top of a stack, which lacks the frame `left_out`. */
static place take_place(player *self, uint32_t thread, fk_node_id stack, fk_node_id left_out)
{
    fk_builder *builder = &self->reader->stacks;
    pd_identity identity = identify(self, thread);
    for (fk_node_id node = stack; node; node = caller_of(self, node))
        if (node != left_out)
            fk_perf_push_location(self->reader, location_at(self, node), identity.is_java);
    if (identity.root != FK_NO_NAME)
        fk_push_name(builder, identity.root);
    return (place){fk_take_frames(builder, FK_ROOT), identity.thread, is_interpreted(self, stack)};
}

static void push_words(player *self, const char *words)
{
    fk_push_name(&self->reader->stacks, fk_text_frame(&self->reader->stacks, fk_text_of(words)));
}

static place place_of(player *self, const fk_sample *sample)
{
    uint32_t key[] = {sample->thread, sample->stack, sample->tags};
    place *known = FK_MAP_ENTRY(&self->nodes, FK_KEY(key), place);
    if (known->node)
        return *known;
    if (sample->tags != FK_RUNS)
        push_words(self, fk_activity_frame(activity_of(self, sample)));
    return *known = take_place(self, sample->thread, sample->stack, FK_ROOT);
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
    rec_health *health = &self->health;
    health->with_waits += sample->value;
    health->in_java_interpreter += at.is_interpreted ? sample->value : 0;
    health->in_kernel += sample->tags == FK_RUNS_IN_KERNEL ? sample->value : 0;
    if (runs && sample->stack)
        fk_note_leaf(health, location_at(self, sample->stack), sample->value);
}

static void play_time(player *self, const rec_replay *replay)
{
    add_metrics(self, replay->options);
    self->health.total = fk_whole((uint64_t)self->store->run);
    for (fk_sample_cursor at = fk_first_sample(&self->store->log);
         !fk_has_failed(self->reader) && fk_next_sample(&at);)
        play(self, &at.sample);
}

static bool is_of_heaptrack(fk_text path)
{
    return fk_starts_with(fk_base_name(path), "libheaptrack");
}

/* heaptrack's malloc calls the real one, and that work is the program's. Anything else that it does
 * is its own. Gives its outermost frame, or FK_ROOT. */
static fk_node_id find_heaptrack(const player *self, fk_node_id stack, bool *is_its_own)
{
    fk_node_id found = FK_ROOT;
    for (fk_node_id node = stack; node; node = caller_of(self, node)) {
        if (is_of_heaptrack(location_at(self, node)->location.code->label)) {
            *is_its_own |= found || node == stack;
            found = node;
        }
    }
    return found;
}

static place place_of_owner(player *self, const rec_resident *memory, const rec_space *space,
                            rec_owner owner, fk_count at_peak)
{
    fk_text file = fk_name_text(&memory->files, owner.file);
    bool is_heaptrack = is_of_heaptrack(file);
    fk_node_id hook = find_heaptrack(self, owner.stack, &is_heaptrack);
    if (is_heaptrack) {
        push_words(self, FK_HEAPTRACK_FRAME);
    } else if (owner.kind == REC_MAPPED_FILE) {
        fk_put_format(fk_cleared(&self->reader->scratch), FK_FILE_FRAME "%.*s]", FK_SHOW(file));
        push_words(self, fk_buffer_string(&self->reader->scratch));
        push_words(self, FK_MAPPED_FILES_FRAME);
    } else if (!owner.stack) {
        push_words(self,
                   owner.kind == REC_BEFORE_ATTACH ? FK_BEFORE_ATTACH_FRAME : FK_UNEXPLAINED_FRAME);
    } else {
        place at = take_place(self, owner.thread, owner.stack, hook);
        self->health.in_java_interpreter += at.is_interpreted ? at_peak : 0;
        fk_note_leaf(&self->health, location_at(self, owner.stack), at_peak);
        return at;
    }
    return take_place(self, space->thread, FK_ROOT, FK_ROOT);
}

static void play_space(player *self, const rec_resident *memory, const rec_space *space)
{
    fk_builder *builder = &self->reader->stacks;
    const fk_map *owners = &space->ledger.owners;
    for (size_t i = 0; i < fk_map_count(owners) && !fk_has_failed(self->reader); i++) {
        const int64_t *bytes = FK_MAP_AT(owners, i, rec_holding)->bytes;
        if (!bytes[REC_AT_PEAK] && !bytes[REC_AT_EXIT])
            continue;
        place at = place_of_owner(self, memory, space, fk_ledger_owner(&space->ledger, i),
                                  fk_whole((uint64_t)bytes[REC_AT_PEAK]));
        builder->thread = at.thread;
        for (rec_moment moment = REC_AT_PEAK; moment < REC_MOMENT_COUNT; moment++)
            if (bytes[moment] && (builder->metric = self->metrics[moment]) != FK_NOWHERE)
                fk_add_count(builder, at.node, fk_whole((uint64_t)bytes[moment]));
    }
}

static void play_memory(player *self, const rec_resident *memory)
{
    fk_builder *builder = &self->reader->stacks;
    for (rec_moment moment = REC_AT_PEAK; moment < REC_MOMENT_COUNT; moment++) {
        size_t metric = fk_add_metric(builder, &resident[moment]);
        self->metrics[moment] = fk_wants_metric(builder, &resident[moment]) ? metric : FK_NOWHERE;
    }
    self->health.total = fk_whole((uint64_t)memory->peak);
    for (size_t i = 0; i < memory->course.count; i++) {
        fk_set_time(builder, memory->course.items[i].time);
        fk_add_reading(builder, FK_TEXT("resident"), memory->course.items[i].value);
    }
    fk_set_time(builder, FK_NO_TIME);
    for (size_t i = 0; i < memory->spaces.count; i++)
        play_space(self, memory, memory->spaces.items[i]);
}

static void read_recording(fk_reader *reader)
{
    const rec_replay *replay = reader->options->source;
    player self = {reader, replay->store};
    fk_builder *builder = &reader->stacks;
    FK_SET_FIELD(builder->profile->format, FK_TEXT("flamekit"));
    builder->profile->recorded_at = time(NULL) - (fk_monotonic_time() - replay->start) / SECOND;
    builder->profile->facts = replay->facts;
    builder->has_thread_roots = builder->is_in_time_order = true;
    fk_start_perf_naming(reader);
    spell_locations(&self);
    fk_set_time(builder, replay->start);
    if (replay->options->is_memory)
        play_memory(&self, replay->resident);
    else
        play_time(&self, replay);
    fk_set_time(builder, replay->end);
    fk_report_health(reader, &self.health, replay->store, replay->options);
    reader->records++;

    fk_perf_speller_free(&self.speller);
    free(self.batch.locations.items);
    fk_map_free(&self.nodes);
    fk_table_free(&self.health.unnamed);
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
