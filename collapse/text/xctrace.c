/* The time-profile table that `xctrace export` writes. Each row with a backtrace counts once.
 *
 * Whatever has appeared before is given by reference: <frame id="7" name="main"/> the first time,
 * and <frame ref="7"/> after that. Whole backtraces are shared in the same way.
 *
 * Before Xcode 14.3 there are no frames, but fragments of a stack, as decimal <text-addresses>. */
#include "collapse/format.h"
#include "collapse/xml.h"
#include "core/map.h"

#include <inttypes.h>

typedef struct fragment {
    size_t first, end;
} fragment;

typedef struct xctrace_reader {
    fk_reader *reader;
    fk_map names;   /* from a frame's id to its fk_name */
    fk_map stacks;  /* from a backtrace's id to its fk_node_id */
    fk_map threads; /* from a thread's id to its fk_thread * */
    fk_map times;   /* from a sample-time's id to its int64_t */

    fk_map fragments;    /* from the id of text-addresses to its fragment */
    fk_frames addresses; /* of all fragments */

    /* The element whose text is wanted. */
    bool is_in_time, is_in_fragment;
    fk_buffer id, text;

    /* A backtrace may be wrapped in a tagged-backtrace, and then both ids stand for it. */
    size_t open_backtraces;
    fk_buffer open_ids; /* each followed by a NUL */
    bool has_stack;     /* the row */
    fk_node_id stack;
    size_t bare_rows; /* with no backtrace */
} xctrace_reader;

static bool is_backtrace(fk_text name)
{
    return fk_is(name, "backtrace") || fk_is(name, "tagged-backtrace");
}

static void refuse_reference(const xctrace_reader *self, fk_text reference)
{
    fk_reader_fail(self->reader, "ref=\"%.*s\" is not defined before it is used",
                   FK_SHOW(fk_head(reference, 40)));
}

static void start_frame(xctrace_reader *self, const fk_xml_element *element)
{
    fk_text reference = fk_xml_attribute(element, "", "ref");
    if (reference.length) {
        const fk_name *known = FK_MAP_FIND(&self->names, reference, fk_name);
        if (known)
            fk_push_name(&self->reader->stacks, *known);
        else
            refuse_reference(self, reference);
        return;
    }
    fk_text text = fk_xml_attribute(element, "", "name");
    if (!text.length)
        text = fk_xml_attribute(element, "", "addr");
    fk_name name = fk_text_frame(&self->reader->stacks, text.length ? text : FK_TEXT("[unknown]"));
    *FK_MAP_ENTRY(&self->names, fk_xml_attribute(element, "", "id"), fk_name) = name;
    fk_push_name(&self->reader->stacks, name);
}

static void push_fragment(xctrace_reader *self, fragment part)
{
    for (size_t i = part.first; i < part.end && !fk_has_failed(self->reader); i++)
        fk_push_name(&self->reader->stacks, self->addresses.items[i]);
}

static void start_fragment(xctrace_reader *self, const fk_xml_element *element)
{
    fk_text reference = fk_xml_attribute(element, "", "ref");
    const fragment *known = FK_MAP_FIND(&self->fragments, reference, fragment);
    self->is_in_fragment = !reference.length;
    fk_put(fk_cleared(&self->id), fk_xml_attribute(element, "", "id"));
    self->text.length = 0;
    if (reference.length && !known)
        refuse_reference(self, reference);
    else if (reference.length && self->open_backtraces)
        push_fragment(self, *known);
}

static void end_fragment(xctrace_reader *self)
{
    fk_reader *reader = self->reader;
    fragment part = {.first = self->addresses.count};
    fk_text rest = fk_buffer_text(&self->text);
    for (fk_text word; (word = fk_take_word(&rest)).length;) {
        uint64_t address;
        if (!fk_parse_decimal(word, &address)) {
            fk_reader_fail(reader, "\"%.*s\" is not an address", FK_SHOW(fk_head(word, 40)));
        } else if (address) { /* 0 only ends a stack */
            fk_put_format(fk_cleared(&reader->scratch), "0x%" PRIx64, address);
            FK_PUSH(self->addresses,
                    fk_text_frame(&reader->stacks, fk_buffer_text(&reader->scratch)));
        }
    }
    part.end = self->addresses.count;
    *FK_MAP_ENTRY(&self->fragments, fk_buffer_text(&self->id), fragment) = part;
    if (self->open_backtraces)
        push_fragment(self, part);
    self->is_in_fragment = false;
}

static void start_backtrace(xctrace_reader *self, const fk_xml_element *element)
{
    if (self->open_backtraces++ == 0)
        self->stack = FK_ROOT;
    fk_text reference = fk_xml_attribute(element, "", "ref");
    const fk_node_id *known = FK_MAP_FIND(&self->stacks, reference, fk_node_id);
    if (!reference.length) {
        fk_put(&self->open_ids, fk_xml_attribute(element, "", "id"));
        fk_put_byte(&self->open_ids, '\0');
    } else if (known) {
        self->stack = *known;
    } else {
        refuse_reference(self, reference);
    }
}

static void end_backtrace(xctrace_reader *self)
{
    if (--self->open_backtraces)
        return;
    if (self->stack == FK_ROOT && !self->reader->stacks.frames.count)
        fk_push_frame(&self->reader->stacks, FK_TEXT("[unknown]"));
    if (self->reader->stacks.frames.count)
        self->stack = fk_take_frames(&self->reader->stacks, FK_ROOT);
    for (fk_text ids = fk_buffer_text(&self->open_ids); ids.length;)
        *FK_MAP_ENTRY(&self->stacks, fk_take_until(&ids, '\0'), fk_node_id) = self->stack;
    self->open_ids.length = 0;
    self->has_stack = true;
}

/* fmt="Main Thread 0x1a2b (editor, pid: 77)" */
static const fk_thread *thread_described(fk_builder *stacks, fk_text description)
{
    if (fk_contains(description, ", pid: "))
        description = fk_trim_end(fk_head(description, fk_find_last_byte(description, '(')));
    fk_text name = description, id = fk_drop_while(&name, fk_is_not_blank);
    return fk_starts_with(id, "0x") ? fk_find_thread(stacks, (fk_thread){id, fk_trim(name)})
                                    : fk_find_thread(stacks, (fk_thread){FK_TEXT(""), description});
}

static void start_thread(xctrace_reader *self, const fk_xml_element *element)
{
    fk_builder *stacks = &self->reader->stacks;
    fk_text reference = fk_xml_attribute(element, "", "ref");
    const fk_thread **thread = FK_MAP_ENTRY(
        &self->threads, reference.length ? reference : fk_xml_attribute(element, "", "id"),
        const fk_thread *);
    if (!reference.length)
        *thread = thread_described(stacks, fk_xml_attribute(element, "", "fmt"));
    stacks->thread = *thread;
}

static void start_time(xctrace_reader *self, const fk_xml_element *element)
{
    const int64_t *known = FK_MAP_FIND(&self->times, fk_xml_attribute(element, "", "ref"), int64_t);
    fk_set_time(&self->reader->stacks, known ? *known : FK_NO_TIME);
    fk_put(fk_cleared(&self->id), fk_xml_attribute(element, "", "id"));
    self->text.length = 0;
    self->is_in_time = !known;
}

static void end_time(xctrace_reader *self)
{
    uint64_t time;
    self->is_in_time = false;
    if (!fk_parse_decimal(fk_trim(fk_buffer_text(&self->text)), &time) || time > FK_MAX_TIME)
        return;
    if (self->id.length)
        *FK_MAP_ENTRY(&self->times, fk_buffer_text(&self->id), int64_t) = (int64_t)time;
    fk_set_time(&self->reader->stacks, (int64_t)time);
}

static void on_text(void *context, fk_text piece)
{
    xctrace_reader *self = context;
    if (self->is_in_time || self->is_in_fragment)
        fk_put(&self->text, piece);
}

static void on_start(void *context, const fk_xml_element *element)
{
    xctrace_reader *self = context;
    if (fk_is(element->name, "frame") && self->open_backtraces)
        start_frame(self, element);
    else if (fk_is(element->name, "text-addresses"))
        start_fragment(self, element);
    else if (is_backtrace(element->name))
        start_backtrace(self, element);
    else if (fk_is(element->name, "thread") && fk_wants_threads(&self->reader->stacks))
        start_thread(self, element);
    else if (fk_is(element->name, "sample-time") && fk_wants_times(&self->reader->stacks))
        start_time(self, element);
}

static void on_end(void *context, fk_text name)
{
    xctrace_reader *self = context;
    if (is_backtrace(name)) {
        end_backtrace(self);
    } else if (self->is_in_time) {
        end_time(self);
    } else if (self->is_in_fragment) {
        end_fragment(self);
    } else if (fk_is(name, "row")) {
        if (self->has_stack)
            fk_add_count(&self->reader->stacks, self->stack, FK_ONE);
        self->bare_rows += !self->has_stack;
        self->has_stack = false;
    }
}

/* A few rows always lack a backtrace, while a process starts or ends. */
static void warn_of_gaps(const xctrace_reader *self)
{
    uint64_t counted = self->reader->stacks.added;
    if (!counted || fk_has_failed(self->reader))
        return;
    if (self->addresses.count)
        fk_diagnose(
            self->reader,
            (fk_diagnostic){FK_MISSING_NAMES, .advice = "export it with Xcode 14.3 or later"},
            "it has addresses in place of names");
    if (self->bare_rows > counted / 4)
        fk_reader_warn(self->reader, FK_LEFT_OUT,
                       "left out %zu of %" PRIu64 " rows, for having no backtrace", self->bare_rows,
                       self->bare_rows + counted);
}

static void read_xctrace(fk_reader *reader)
{
    xctrace_reader self = {.reader = reader};
    fk_read_xml(reader, &(fk_xml_handler){on_start, on_end, on_text, &self});
    warn_of_gaps(&self);
    fk_map_free(&self.fragments);
    free(self.addresses.items);
    fk_map_free(&self.names);
    fk_map_free(&self.stacks);
    fk_map_free(&self.threads);
    fk_map_free(&self.times);
    fk_buffer_free(&self.id);
    fk_buffer_free(&self.text);
    fk_buffer_free(&self.open_ids);
}

static bool recognise_xctrace(fk_text head)
{
    return fk_xml_root_is(head, "trace-query-result");
}

const fk_format fk_xctrace_format = {
    .summary = "an Instruments export",
    .example =
        "xctrace record --template 'Time Profiler' --output run.trace --launch -- ./program\n"
        "xctrace export --input run.trace --xpath '//table[@schema=\"time-profile\"]' > run.xml\n"
        "stackcollapse-xctrace run.xml | flamegraph > cpu.svg",
    .recognise = recognise_xctrace,
    .read = read_xctrace,
    .metric = &fk_samples_metric,
};
