#include "collapse/perf/script.h"

#include "collapse/line_cache.h"
#include "collapse/perf/header_cache.h"
#include "collapse/perf/names.h"

typedef enum sample_phase { BETWEEN_SAMPLES, KEEPING, LEAVING_OUT } sample_phase;

/* What to do with the line after a frame, if that is a source line. */
typedef enum source_use { NOT_EXPECTED, ADD_TO_FRAME, IGNORE } source_use;

typedef struct perf_reader {
    fk_reader *reader;
    fk_perf_state *state;
    const fk_perf_options *options;
    fk_perf_event_chooser events;
    fk_header_cache headers;
    fk_line_cache caches[2]; /* Java's names are tidied differently */

    sample_phase phase;
    fk_place header_place;
    fk_name root;
    fk_count weight;
    bool is_java;
    bool has_met_header, follows_blank;
    bool is_bare;          /* the header is to be believed only if a frame follows */
    bool has_only_payload; /* the frames are the header's own, which a call chain replaces */
    source_use source;

    /* If they matter, the "(inlined)" lines just read. perf prints them before their function. */
    size_t printed_calls;
    fk_buffer printed_address;
    bool is_past_leaf; /* the program's own, which the kernel's frames come before */
} perf_reader;

static bool minds_inlines(const fk_perf_options *options)
{
    return options->adds_inlines || options->drops_inlines;
}

static void end_sample(perf_reader *self)
{
    fk_reader *reader = self->reader;
    if (self->phase == KEEPING && self->is_bare) {
        fk_skip_lines(reader, self->header_place, 1, "it is neither a sample's header nor a frame");
    } else if (self->phase == KEEPING) {
        if (self->root != FK_NO_NAME)
            fk_push_name(&reader->stacks, self->root);
        fk_add_stack(&reader->stacks, self->weight);
    }
    self->phase = BETWEEN_SAMPLES;
    self->printed_calls = 0;
    self->is_past_leaf = false;
    self->source = NOT_EXPECTED;
}

/* What perf printed as inlined at the same address gives way to what is found. */
static bool expand_frame(perf_reader *self, const fk_perf_frame *frame)
{
    fk_builder *stacks = &self->reader->stacks;
    fk_text names = fk_find_inlined(self->reader, &self->state->inliner, frame, self->is_past_leaf);
    if (!names.length)
        return false;
    if (fk_count_byte(names, '\n') > 1)
        stacks->frames.count -= self->printed_calls;
    while (names.length) {
        fk_text name = fk_take_line(&names);
        fk_push_name(stacks, fk_spelt_frame(stacks, name,
                                            &(fk_location){.kinds = names.length ? FK_INLINED : 0,
                                                           .module = frame->module}));
    }
    return true;
}

/* perf prints "inlined" in place of their module. */
static void give_module_to_calls(perf_reader *self, fk_text module)
{
    fk_builder *stacks = &self->reader->stacks;
    for (size_t i = stacks->frames.count - self->printed_calls; i < stacks->frames.count; i++) {
        fk_name *frame = &stacks->frames.items[i];
        fk_location at = fk_frame_location(stacks->profile, *frame);
        at.module = module;
        *frame = fk_spelt_frame(stacks, fk_frame_text(stacks->profile, *frame), &at);
    }
}

static void add_frame(perf_reader *self, const fk_perf_frame *frame)
{
    fk_builder *stacks = &self->reader->stacks;
    size_t first = stacks->frames.count;
    bool is_inlined = fk_is(frame->module, "inlined"), takes_source = false;
    if (self->printed_calls && !fk_equal(frame->address, fk_buffer_text(&self->printed_address))) {
        self->printed_calls = 0;
        self->is_past_leaf = true;
    }
    if (self->options->drops_inlines && self->printed_calls) {
        stacks->frames.count = first -= self->printed_calls;
        self->printed_calls = 0;
    }
    bool wants_modules = fk_wants_detail(stacks, FK_DETAIL_MODULES);
    if (wants_modules && !is_inlined)
        give_module_to_calls(self, frame->module);
    if (!self->options->adds_inlines || !expand_frame(self, frame))
        takes_source = fk_push_perf_frame(self->reader, frame, (fk_location){0}, self->is_java);
    if (minds_inlines(self->options) || wants_modules) {
        self->printed_calls = is_inlined ? self->printed_calls + stacks->frames.count - first : 0;
        fk_put(fk_cleared(&self->printed_address), frame->address);
        self->is_past_leaf |= !is_inlined && !fk_runs_in_kernel(frame);
    }
    if (self->options->srcline)
        self->source = takes_source ? ADD_TO_FRAME : IGNORE;
}

/* "SECONDS.FRACTION" */
static int64_t parse_time(fk_text text)
{
    uint64_t seconds, nanoseconds;
    if (!fk_parse_decimal(fk_take_until(&text, '.'), &seconds) ||
        seconds >= FK_MAX_TIME / 1000000000 || !fk_parse_decimal(fk_head(text, 9), &nanoseconds))
        return FK_NO_TIME;
    for (size_t digits = text.length; digits < 9; digits++)
        nanoseconds *= 10;
    return (int64_t)(seconds * 1000000000 + nanoseconds);
}

/* Tells the builder the sample's time, metric and thread. Returns whether it is to be read. */
static bool place_sample(perf_reader *self, const fk_perf_header *header)
{
    fk_builder *stacks = &self->reader->stacks;
    if (fk_wants_times(stacks))
        fk_set_time(stacks, parse_time(header->time));
    size_t metric = fk_choose_event(&self->events, header->event, header->is_tracepoint,
                                    header->period.length > 0);
    if (metric == FK_NOWHERE)
        return false;
    stacks->metric = metric;
    if (!self->headers.is_repeat)
        stacks->thread =
            fk_find_thread(stacks, (fk_thread){header->tid, header->comm, header->pid});
    return !stacks->thread || !stacks->thread->is_left_out;
}

static void start_sample(perf_reader *self, const fk_perf_header *header)
{
    end_sample(self);
    /* --show-task-events and its kin print records that are not samples. */
    bool is_sample = !fk_starts_with(header->payload, "PERF_RECORD_") &&
                     !fk_starts_with(header->event, "PERF_RECORD_");
    if (!is_sample || !place_sample(self, header)) {
        self->reader->records += is_sample;
        self->phase = LEAVING_OUT;
        return;
    }
    self->phase = KEEPING;
    self->header_place = self->reader->source.place;
    if (!self->headers.is_repeat) {
        self->root = fk_perf_root(self->reader, header->comm, header->pid, header->tid);
        self->is_java = fk_is_java_thread(header->comm);
    }
    self->is_bare = header->is_bare;
    if (self->options->events.counts_samples || !fk_parse_count(header->period, &self->weight) ||
        !self->weight)
        self->weight = FK_ONE;

    fk_perf_frame frame;
    self->has_only_payload =
        header->payload_is_frame && fk_parse_perf_frame(header->payload, &frame);
    if (self->has_only_payload)
        add_frame(self, &frame);
}

static void read_frame(perf_reader *self, fk_text line, const fk_perf_frame *frame)
{
    fk_reader *reader = self->reader;
    if (self->phase == BETWEEN_SAMPLES)
        fk_skip_line(reader, "it is a frame with no sample's header before it");
    if (self->phase != KEEPING)
        return;
    if (self->has_only_payload) {
        reader->stacks.frames.count = self->printed_calls = 0;
        self->is_past_leaf = false;
    }
    self->has_only_payload = self->is_bare = false;

    size_t first = reader->stacks.frames.count;
    fk_line_cache *cache = &self->caches[self->is_java];
    reader->stacks.defers_names =
        cache->resting > 0; /* names are then mostly new, and not remembered */
    add_frame(self, frame);
    /* A line whose frames depend on the lines around it cannot be remembered. */
    if (!self->options->srcline && !minds_inlines(self->options) && !self->printed_calls)
        fk_cache_remember(cache, reader, line, first);
}

/* "  libc.so.6[29d90]" or "  main.c:12". What is in brackets goes. */
static void add_source_line(perf_reader *self, fk_text line)
{
    fk_buffer source = {0};
    while (line.length) {
        size_t open = fk_find_byte(line, '[');
        bool is_closed = open != FK_NOWHERE && fk_has_byte(fk_tail(line, open), ']');
        fk_put(&source, fk_take(&line, is_closed ? open : line.length));
        fk_take_until(&line, ']');
    }
    fk_add_to_last_name(self->reader, fk_trim(fk_buffer_text(&source)));
    fk_buffer_free(&source);
}

/* "FILE:LINE". Where perf knows no line, it prints "MODULE[ADDRESS]", "SYMBOL+OFFSET" or "??:0". */
static bool parse_source_line(fk_text line, fk_text *file, uint64_t *number)
{
    bool is_indented = fk_starts_with(line, "  ");
    *file = fk_trim(line);
    fk_drop_suffix(file, " (inlined)");
    if (fk_ends_with(*file, "]"))
        return is_indented && !fk_has_byte(*file, ' ');
    fk_text digits = fk_drop_while(file, fk_is_digit);
    return is_indented && digits.length &&
           (fk_drop_suffix(file, ":") ? fk_parse_decimal(digits, number)
                                      : fk_ends_with(*file, "+"));
}

static void place_last_frame(fk_builder *stacks, fk_text file, uint32_t line)
{
    fk_name *frame = &FK_LAST(stacks->frames);
    fk_location at = fk_frame_location(stacks->profile, *frame);
    at.function.file = file;
    at.line = line;
    *frame = fk_spelt_frame(stacks, fk_frame_text(stacks->profile, *frame), &at);
}

static void read_other(perf_reader *self, fk_text line)
{
    fk_builder *stacks = &self->reader->stacks;
    fk_text file;
    uint64_t number = 0;
    bool follows_frame = self->phase == KEEPING && stacks->frames.count;
    bool is_source = follows_frame && parse_source_line(line, &file, &number);
    if (is_source && number && self->source != IGNORE && fk_wants_detail(stacks, FK_DETAIL_FILES))
        place_last_frame(stacks, file, (uint32_t)number);

    if (self->source == ADD_TO_FRAME)
        add_source_line(self, line);
    else if (self->source == NOT_EXPECTED && self->phase != LEAVING_OUT && !is_source)
        fk_skip_line(self->reader, "it is neither a sample's header nor a frame");
    self->source = NOT_EXPECTED;
}

/* A thread's name may start with '#' too. */
static bool is_comment(fk_text line)
{
    fk_perf_header header;
    fk_perf_frame frame;
    return fk_starts_with(line, "#") &&
           (fk_starts_with(line, "# ") ||
            fk_parse_perf_line(line, &header, &frame) != FK_PERF_HEADER || !header.is_certain);
}

/* With -F ip,sym, a sample's header is an empty line. */
static const fk_perf_header no_header = {.comm = {""},
                                         .pid = {""},
                                         .tid = {""},
                                         .time = {""},
                                         .period = {""},
                                         .event = {""},
                                         .payload = {""}};

static void read_line(perf_reader *self, fk_text line)
{
    fk_perf_header header;
    fk_perf_frame frame;
    bool followed_blank = self->follows_blank;
    self->follows_blank = !line.length;
    if (!fk_trim_start(line).length || fk_is_perf_trailer(line)) {
        end_sample(self);
    } else if (!is_comment(line)) {
        fk_perf_line kind = fk_parse_with_cache(&self->headers, line, &header, &frame);
        self->has_met_header |= kind == FK_PERF_HEADER;
        if (kind == FK_PERF_FRAME && followed_blank && !self->has_met_header)
            start_sample(self, &no_header);
        if (kind == FK_PERF_HEADER)
            start_sample(self, &header);
        else if (kind == FK_PERF_FRAME)
            read_frame(self, line, &frame);
        else
            read_other(self, line);
    }
}

static bool next_line(perf_reader *self, fk_text *line)
{
    bool is_in_chain = self->phase == KEEPING && !self->has_only_payload && !self->is_bare;
    return is_in_chain && !self->printed_calls
               ? fk_next_new_line(&self->caches[self->is_java], self->reader, line)
               : fk_next_line(self->reader, line);
}

void fk_read_perf_text(fk_reader *reader)
{
    fk_perf_state *state = reader->state;
    perf_reader self = {.reader = reader,
                        .state = state,
                        .options = &state->options,
                        .events = {reader, &state->options.events}};
    reader->stacks.has_thread_roots = true;
    fk_start_perf_naming(reader);
    bool uses_address = state->options.addrs;
    self.caches[0] = self.caches[1] =
        (fk_line_cache){.ignores_address = !uses_address, .ignores_offset = !uses_address};
    for (fk_text line; next_line(&self, &line);)
        read_line(&self, line);
    end_sample(&self);
    fk_share_events(&self.events);
    fk_header_cache_free(&self.headers);
    fk_buffer_free(&self.printed_address);
    fk_cache_free(&self.caches[0]);
    fk_cache_free(&self.caches[1]);
}

static bool is_header(fk_text line)
{
    fk_perf_header header;
    fk_perf_frame frame;
    return !is_comment(line) && fk_parse_perf_line(line, &header, &frame) == FK_PERF_HEADER;
}

size_t fk_cut_perf_text(fk_text lines)
{
    while (lines.length && !is_header(fk_drop_line(&lines))) {
    }
    return lines.length;
}

/* A doubtful header must be borne out by a frame, its own or one on the next line, and by most of
 * the other lines too: prose has a few of either kind. */
bool fk_recognise_perf_text(fk_text head)
{
    if (fk_starts_with(head, "# ========\n# captured on"))
        return true;
    bool follows_header = false, has_sample = false;
    size_t fitting = 0, others = 0;
    while (head.length) {
        fk_perf_header header;
        fk_perf_frame frame;
        fk_text line = fk_take_line(&head);
        bool says_nothing = is_comment(line) || !fk_trim(line).length;
        fk_perf_line kind =
            says_nothing ? FK_PERF_OTHER : fk_parse_perf_line(line, &header, &frame);
        if (kind == FK_PERF_HEADER && header.is_certain && header.time.length)
            return true;
        has_sample |= kind == FK_PERF_HEADER
                          ? header.is_certain || header.payload_is_frame
                          : kind == FK_PERF_FRAME && follows_header && frame.symbol.length;
        follows_header = kind == FK_PERF_HEADER || (!line.length && fk_starts_with(head, "\t"));
        fitting += kind != FK_PERF_OTHER;
        others += kind == FK_PERF_OTHER && !says_nothing;
    }
    return has_sample && fitting >= others;
}

static const char *const first_functions[] = {"__libc_start_", "start_thread", NULL};
static const char *const before_first_functions[] = {"_start",       "clone",        "__clone",
                                                     "__GI___clone", "thread_start", NULL};

typedef enum thread_stage { NOT_LOOKED_AT, BEFORE_FIRST, FIRST, LATER } thread_stage;

/* `stages` has an entry for each frame. */
static thread_stage stage_of(const fk_profile *profile, uint8_t *stages, fk_node_id node)
{
    uint8_t *stage = &stages[fk_tree_node(&profile->tree, node)->name];
    if (*stage == NOT_LOOKED_AT) {
        fk_text name = fk_node_text(profile, node);
        *stage = fk_any(fk_starts_with, name, first_functions)          ? FIRST
                 : fk_any(fk_starts_with, name, before_first_functions) ? BEFORE_FIRST
                                                                        : LATER;
    }
    return *stage;
}

/* Whether the stack that ends at `node` has a thread's first functions at its leaf. */
static bool is_upside_down(const fk_profile *profile, uint8_t *stages, fk_node_id node)
{
    thread_stage leaf = stage_of(profile, stages, node);
    if (leaf == LATER)
        return false;
    fk_node_id caller = fk_tree_node(&profile->tree, node)->parent;
    if (leaf == BEFORE_FIRST)
        return stage_of(profile, stages, caller) == FIRST;
    return stage_of(profile, stages, caller) == LATER &&
           fk_tree_node(&profile->tree, caller)->parent != FK_ROOT &&
           !fk_starts_with(fk_node_text(profile, caller), "[");
}

/* perf prints the root first if the user's configuration says so, and nothing in the text does. */
void fk_end_perf_text(fk_reader *reader)
{
    const fk_profile *profile = reader->stacks.profile;
    size_t inverted = 0, count = fk_stack_count(profile);
    uint8_t *stages = fk_alloc_zeroed(fk_frame_count(profile), sizeof *stages);
    for (size_t i = 0; i < count && i - inverted <= count / 2; i++)
        inverted += is_upside_down(profile, stages, profile->ends.items[i]);
    free(stages);
    if (inverted * 2 > count)
        fk_reader_fail(reader,
                       "its stacks are printed root first, as call-graph.order=caller in perf's "
                       "configuration has it; give the perf.data itself, or run: "
                       "PERF_CONFIG=/dev/null perf script");
    fk_end_perf_file(reader);
}
