/* jemalloc's heap_v2 dumps, plain or with the symbols that `jeprof --raw` puts first. */
#include "collapse/jemalloc/jemalloc.h"

#include "collapse/format.h"
#include "collapse/jemalloc/snapshots.h"

#include <math.h>

typedef struct jemalloc_state {
    int cost; /* a je_cost plus 1, or 0 */
    const char *thread;
    fk_symbolizer_options symbols;
} jemalloc_state;

typedef enum section { BEFORE_DUMP, SYMBOLS, RECORDS, MAPPINGS } section;

typedef struct parser {
    fk_reader *reader;
    const jemalloc_state *state;
    je_dump dump;
    section section;
    uint64_t sample_interval;
    fk_table threads; /* of const fk_thread *, by number */
    je_record stack;  /* the last one listed, with no costs */
    bool has_stack, has_thread, has_accumulated;
} parser;

static const fk_metric_info costs[JE_COST_COUNT] = {
    {"inuse_space", "bytes", FK_HELD, .unit = FK_BYTES,
     .title = "jemalloc: memory in use (inuse_space)"},
    {"inuse_objects", "allocations", FK_HELD, .countname = "objects",
     .title = "jemalloc: objects in use (inuse_objects)"},
    {"alloc_space", "bytes", FK_ALLOCATED, .unit = FK_BYTES,
     .title = "jemalloc: memory allocated (alloc_space)"},
    {"alloc_objects", "allocations", FK_ALLOCATED, .countname = "objects",
     .title = "jemalloc: objects allocated (alloc_objects)"},
};

static je_cost chosen_cost(const parser *self)
{
    for (je_cost cost = 0; cost < JE_COST_COUNT; cost++)
        if (fk_asks_for_metric(self->reader->stacks.request, costs[cost].name))
            return cost;
    return self->state->cost ? (je_cost)(self->state->cost - 1) : JE_INUSE_SPACE;
}

static void add_metrics(parser *self)
{
    fk_builder *stacks = &self->reader->stacks;
    for (je_cost cost = 0; cost < JE_COST_COUNT; cost++) {
        fk_metric_info info = costs[cost];
        info.colors = "mem";
        info.is_default = cost == chosen_cost(self);
        size_t number =
            fk_is_level(&info) || self->has_accumulated ? fk_add_metric(stacks, &info) : FK_NOWHERE;
        self->dump.metrics[cost] = fk_wants_metric(stacks, &info) ? number : FK_NOWHERE;
    }
}

/* "@ 0xLEAF 0xCALLER ..." */
static bool read_addresses(parser *self, fk_text line)
{
    je_dump *dump = &self->dump;
    je_record record = {.first = dump->addresses.count};
    uint64_t address;
    while (line.length && fk_parse_hex(fk_take_word(&line), &address) &&
           fk_check_depth(&self->reader->stacks, record.count + 1))
        FK_PUSH(dump->addresses, address - (record.count++ > 0));
    self->stack = record;
    self->has_stack = true;
    return !line.length;
}

static bool take_amount(fk_text *line, const char *ending, uint64_t *amount)
{
    fk_text word = fk_take_word(line);
    fk_take_prefix(&word, "[");
    return fk_drop_suffix(&word, ending) && fk_parse_decimal(word, amount);
}

/* An allocation of s bytes is sampled with a chance of 1 - exp(-s / interval). */
static double unsampled(double amount, uint64_t objects, uint64_t bytes, uint64_t interval)
{
    if (!objects || !bytes || !interval)
        return amount;
    double chance = 1 - exp(-((double)bytes / (double)objects) / (double)interval);
    return chance > 0 ? amount * (1 / chance) : amount;
}

/* Only the list at the top of a dump gives a thread's name. */
static const fk_thread *thread_numbered(parser *self, fk_text number, fk_text name)
{
    const fk_thread **thread = FK_TABLE_ENTRY(&self->threads, number, const fk_thread *);
    if (!*thread)
        *thread = fk_find_thread(&self->reader->stacks, (fk_thread){number, name});
    return *thread;
}

/* "tID: LIVE_OBJECTS: LIVE_BYTES [TOTAL_OBJECTS: TOTAL_BYTES] NAME" */
static bool read_counts(parser *self, fk_text line)
{
    fk_text thread = fk_take_until(&line, ':');
    uint64_t objects[2], bytes[2];
    if (!take_amount(&line, ":", &objects[0]) || !take_amount(&line, "", &bytes[0]) ||
        !take_amount(&line, ":", &objects[1]) || !take_amount(&line, "]", &bytes[1]))
        return false;
    self->has_accumulated |= objects[1] > 0;
    const fk_request *request = self->reader->stacks.request;
    bool is_of_all = fk_is(thread, "*");
    bool is_wanted = self->state->thread ? fk_is(thread, self->state->thread)
                     : is_of_all
                         ? !fk_selects_threads(request)
                         : fk_selects_threads(request) || request->samples >= FK_ALL_SAMPLES;
    if (!is_wanted)
        return true;
    self->has_thread = true;

    je_record record = self->stack;
    record.thread = is_of_all ? NULL : thread_numbered(self, thread, fk_trim(line));
    for (je_cost cost = 0; cost < JE_COST_COUNT; cost++) {
        size_t pair = cost >= JE_ALLOC_SPACE;
        uint64_t amount = costs[cost].unit == FK_BYTES ? bytes[pair] : objects[pair];
        record.costs[cost] =
            unsampled((double)amount, objects[pair], bytes[pair], self->sample_interval);
    }
    /* The lines before the first stack are about the whole process, and are no sum of the rest. */
    if (self->has_stack)
        FK_PUSH(self->dump.records, record);
    return true;
}

/* "0xADDRESS NAME--INLINED" */
static bool read_symbol(parser *self, fk_text line)
{
    uint64_t address;
    if (fk_starts_with(line, "binary="))
        return true;
    if (!fk_parse_hex(fk_take_word(&line), &address))
        return false;
    *FK_MAP_ENTRY(&self->dump.symbols, FK_KEY(address), fk_text) =
        fk_arena_copy(&self->dump.arena, fk_trim(line));
    return true;
}

static bool read_line(parser *self, fk_text line)
{
    if (fk_starts_with(line, "---")) {
        self->dump.is_symbolized |= fk_is(line, "--- symbol");
        if (self->section <= SYMBOLS)
            self->section = fk_is(line, "--- symbol") ? SYMBOLS : BEFORE_DUMP;
        return true;
    }
    if (fk_take_prefix(&line, "heap_v2/")) {
        if (self->section >= RECORDS)
            fk_reader_fail(self->reader,
                           "a second dump starts here; give each as a file of its own");
        else if (!fk_parse_decimal(line, &self->sample_interval))
            fk_reader_fail(self->reader, "the sampling interval after heap_v2/ is not a number");
        self->section = RECORDS;
        self->reader->records++;
        return true;
    }
    if (self->section == RECORDS && fk_is(line, "MAPPED_LIBRARIES:")) {
        self->section = MAPPINGS;
        return true;
    }
    if (self->section == RECORDS)
        return fk_take_prefix(&line, "@") ? read_addresses(self, line)
                                          : fk_take_prefix(&line, "t") && read_counts(self, line);
    if (self->section == MAPPINGS)
        return fk_jemalloc_add_mapping(&self->dump.map, line);
    return self->section == SYMBOLS && read_symbol(self, line);
}

static void check_dump(const parser *self)
{
    fk_reader *reader = self->reader;
    if (self->section == BEFORE_DUMP || self->section == SYMBOLS) {
        if (self->dump.is_symbolized)
            fk_reader_fail(reader, "it has symbols but no dump, as jeprof --raw writes for a local "
                                   "file; give the dump itself");
    } else if (self->state->thread && !self->has_thread) {
        fk_reader_fail(reader, "it has no thread t%s; the threads are listed at its top",
                       self->state->thread);
    } else if (chosen_cost(self) >= JE_ALLOC_SPACE && !self->has_accumulated) {
        fk_reader_fail(
            reader,
            "it has no alloc_space or alloc_objects; record with prof_accum:true in MALLOC_CONF");
    } else if (!self->has_stack) {
        fk_diagnose(reader,
                    (fk_diagnostic){FK_FEW_SAMPLES,
                                    .advice = "a lower lg_prof_sample in MALLOC_CONF catches more"},
                    "no allocation was sampled");
    } else if (self->section != MAPPINGS && !self->dump.is_symbolized) {
        fk_reader_warn(reader, FK_CUT_SHORT,
                       "it is cut short, before the memory map that would give the names");
    }
}

static void read_jemalloc(fk_reader *reader)
{
    const jemalloc_state *state = reader->state;
    parser self = {
        .reader = reader, .state = state, .dump.map = {fk_symbolizer_new(&state->symbols), reader}};
    for (fk_text line; fk_next_line(reader, &line);) {
        line = fk_trim(line);
        if (line.length && !read_line(&self, line))
            fk_skip_line(reader, "it is not a line of a heap_v2 dump");
    }
    if (!fk_has_failed(reader))
        check_dump(&self);
    add_metrics(&self);
    if (!fk_has_failed(reader))
        fk_jemalloc_add_stacks(reader, &self.dump);

    fk_table_free(&self.threads);
    free(self.dump.addresses.items);
    free(self.dump.records.items);
    fk_jemalloc_map_free(&self.dump.map);
    fk_map_free(&self.dump.symbols);
    fk_arena_free(&self.dump.arena);
}

static bool begin_jemalloc(void *opaque, const fk_run *run, fk_log *log)
{
    const jemalloc_state *state = opaque;
    if (state->thread && !fk_is_all(fk_text_of(state->thread), fk_is_digit))
        return fk_fail(log, "--thread takes a whole number, not \"%s\"", state->thread);
    if (!fk_check_symbolizer_options(&state->symbols, log))
        return false;
    if (run->path_count > 1)
        fk_jemalloc_choose_dumps(run->paths, run->path_count, run->is_left_out, log);
    return true;
}

static void release_jemalloc(void *opaque)
{
    fk_symbolizer_options_free(&((jemalloc_state *)opaque)->symbols);
}

#define FIELD(name) offsetof(jemalloc_state, name)

static const fk_option options[] = {
    {"cost", FK_CHOICE, FIELD(cost), "inuse_space|inuse_objects|alloc_space|alloc_objects",
     "what to count (default: inuse_space; alloc_* needs prof_accum:true)", FK_SELECTS},
    {"thread", FK_STRING, FIELD(thread), "N", "only the thread that the dump calls tN", FK_SELECTS},
    FK_SYMBOLIZER_OPTIONS(FIELD(symbols)),
    {0},
};

const fk_format fk_jemalloc_format = {
    .summary = "a jemalloc heap dump",
    .example =
        "MALLOC_CONF=prof:true,prof_final:true LD_PRELOAD=libjemalloc.so.2 ./program\n"
        "stackcollapse-jemalloc jeprof.*.heap | flamegraph --colors mem --unit bytes > heap.svg",
    .how_to_get_lines =
        "build with debug information (-g), and give the dump itself with its program",
    .state_size = sizeof(jemalloc_state),
    .options = options,
    .recognise = fk_is_jemalloc_dump,
    .naming = &fk_jemalloc_naming,
    .compat_naming = &fk_compat_jemalloc_naming,
    .begin = begin_jemalloc,
    .read = read_jemalloc,
    .release = release_jemalloc,
};
