/* speedscope's JSON, which py-spy, rbspy and dotnet-trace write. Each profile in it is a thread.
 *
 * Members come in any order, the frames often last, so stacks wait in a tree of frame numbers. */
#include "collapse/format.h"
#include "collapse/json.h"
#include "collapse/runtime.h"
#include "core/ids.h"
#include "profile/sample_type.h"

#include <inttypes.h>

typedef struct thread {
    uint64_t byte;
    fk_buffer name, unit;
    fk_count start;
    bool is_evented;
    /* Each sample's stack and weight, or the stack after each event and the event's time. */
    FK_ARRAY(fk_node_id) stacks;
    FK_ARRAY(fk_count) values;
} thread;

typedef struct document {
    fk_reader *reader;
    fk_json *json;
    FK_ARRAY(thread) threads;
    fk_frames names; /* FK_NO_NAME for one that is left out */
    fk_tree tree;    /* its names count the frames in the order of their first use */
    fk_ids used;
    FK_ARRAY(uint32_t) frame_numbers; /* of those */
    int64_t highest_frame;            /* that a stack uses, and where */
    uint64_t highest_byte;
} document;

/* dotnet-trace and pyinstrument put a function's own cost in a frame on top of it. */
static const char *const own_cost_frames[] = {"CPU_TIME", "UNMANAGED_CODE_TIME", "[self]", NULL};

/* dotnet-trace and py-spy put these under the functions. */
static const char *const thread_frames[] = {"Process64 ", "Process32 ", "(Non-Activities)",
                                            "Thread (",   "thread (",   NULL};

static void read_frame(document *self)
{
    fk_json *json = self->json;
    fk_builder *builder = &self->reader->stacks;
    fk_buffer function = {0}, file = {0};
    int64_t line = 0;
    FK_EACH_MEMBER(key, json) {
        if (fk_is(key, "name"))
            fk_put(fk_cleared(&function), fk_json_text(json));
        else if (fk_is(key, "file"))
            fk_put(fk_cleared(&file), fk_json_text(json));
        else if (fk_is(key, "line"))
            line = fk_json_integer(json, 0);
    }
    fk_location at = {{fk_buffer_text(&function), .file = fk_buffer_text(&file)},
                      line > 0 && line <= INT32_MAX ? (uint32_t)line : 0};
    bool is_self = !self->reader->compat && fk_any(fk_is, at.function.name, own_cost_frames);
    if (!file.length && (fk_any(fk_starts_with, at.function.name, thread_frames) ||
                         fk_is(at.function.name, "Threads")))
        at.kinds = FK_OTHER_LABEL;
    FK_PUSH(self->names, is_self ? FK_NO_NAME : fk_location_frame(builder, &at));
    fk_buffer_free(&function);
    fk_buffer_free(&file);
}

static fk_name read_frame_number(document *self)
{
    int64_t number = fk_json_integer(self->json, -1);
    if (number < 0 || number >= FK_NO_NAME) {
        fk_json_fail(self->json, "this is not a frame's number");
    } else if (number > self->highest_frame) {
        self->highest_frame = number;
        self->highest_byte = fk_json_position(self->json);
    }
    if (fk_add_id(&self->used, (uint64_t)number))
        FK_PUSH(self->frame_numbers, (uint32_t)number);
    return (fk_name)fk_find_id(&self->used, (uint64_t)number);
}

static void check_depth(document *self, size_t depth)
{
    if (!fk_check_depth(&self->reader->stacks, depth))
        fk_json_fail(self->json, "%s", self->reader->stacks.failure);
}

static void read_sample(document *self, thread *owner)
{
    fk_node_id node = FK_ROOT;
    FK_EACH_ITEM(depth, self->json) {
        node = fk_tree_child(&self->tree, node, read_frame_number(self));
        check_depth(self, depth + 1);
    }
    FK_PUSH(owner->stacks, node);
}

/* Gives the change in depth. */
static int read_event(document *self, thread *owner)
{
    fk_json *json = self->json;
    fk_name frame = FK_NO_NAME;
    fk_count time = -FK_COUNT_MAX;
    int step = 0;
    FK_EACH_MEMBER(key, json) {
        if (fk_is(key, "frame")) {
            frame = read_frame_number(self);
        } else if (fk_is(key, "at")) {
            time = fk_json_number(json, time);
        } else if (fk_is(key, "type")) {
            fk_text type = fk_json_text(json);
            step = fk_is(type, "O") - fk_is(type, "C");
        }
    }
    fk_node_id node = owner->stacks.count ? FK_LAST(owner->stacks) : FK_ROOT;
    fk_node top = *fk_tree_node(&self->tree, node);
    if (!step || frame == FK_NO_NAME || time == -FK_COUNT_MAX)
        fk_json_fail(json, "an event needs \"at\", \"frame\" and a \"type\" of O or C");
    else if (owner->values.count && time < FK_LAST(owner->values))
        fk_json_fail(json, "an event is earlier than the one before it");
    else if (step < 0 && top.name != frame)
        fk_json_fail(json, "an event closes frame %" PRIu32 ", which is not the innermost open one",
                     self->frame_numbers.items[frame]);
    FK_PUSH(owner->stacks,
            step > 0 && !json->status ? fk_tree_child(&self->tree, node, frame) : top.parent);
    FK_PUSH(owner->values, time);
    return step;
}

static void read_events(document *self, thread *owner)
{
    size_t depth = 0;
    owner->is_evented = true;
    FK_EACH_ITEM(i, self->json) {
        depth += (size_t)read_event(self, owner);
        if (!self->json->status)
            check_depth(self, depth);
    }
    if (depth)
        fk_json_fail(self->json, "the events end with %zu frame%s still open", depth,
                     fk_plural(depth));
}

static void read_thread(document *self)
{
    fk_json *json = self->json;
    thread owner = {fk_json_position(json)};
    FK_EACH_MEMBER(key, json) {
        if (fk_is(key, "name")) {
            fk_put(fk_cleared(&owner.name), fk_json_text(json));
        } else if (fk_is(key, "unit")) {
            fk_put(fk_cleared(&owner.unit), fk_json_text(json));
        } else if (fk_is(key, "startValue")) {
            owner.start = fk_json_number(json, 0);
        } else if (fk_is(key, "events")) {
            read_events(self, &owner);
        } else if (fk_is(key, "samples")) {
            FK_EACH_ITEM(i, json)
                read_sample(self, &owner);
        } else if (fk_is(key, "weights")) {
            FK_EACH_ITEM(i, json)
                FK_PUSH(owner.values, fk_json_number(json, 0));
        }
    }
    if (owner.stacks.count != owner.values.count)
        fk_json_fail(json, "a profile has %zu sample%s but %zu weight%s", owner.stacks.count,
                     fk_plural(owner.stacks.count), owner.values.count,
                     fk_plural(owner.values.count));
    FK_PUSH(self->threads, owner);
}

static fk_metric_info metric_for(fk_text unit)
{
    fk_text type = fk_is(unit, "nanoseconds") ? FK_TEXT("time") : unit;
    fk_metric_info info = !unit.length || fk_is(unit, "none") ? (fk_metric_info){"samples"}
                                                              : fk_describe_sample_type(type, unit);
    info.is_span = info.unit == FK_NANOSECONDS;
    info.is_default = true;
    return info;
}

/* In nanoseconds, which are whole, or in bytes. */
static fk_count converted(fk_count value, uint64_t factor, bool is_time)
{
    fk_count size = fk_multiply_count(fk_count_abs(value), factor);
    size = is_time && size <= FK_COUNT_MAX ? fk_count_round(size) : size;
    return value < 0 ? -size : size;
}

/* `nodes` gives the profile's node for each of the document's. */
static void add_thread(document *self, const thread *owner, const fk_node_id *nodes)
{
    fk_builder *builder = &self->reader->stacks;
    fk_text unit = fk_buffer_text(&owner->unit);
    uint64_t factor = fk_to_base_unit(&unit);
    fk_metric_info metric = metric_for(unit);
    builder->metric = fk_add_metric(builder, &metric);
    char id[24];
    snprintf(id, sizeof id, "%td", owner - self->threads.items + 1);
    builder->thread =
        fk_find_thread(builder, (fk_thread){owner->name.length ? FK_TEXT("") : fk_text_of(id),
                                            fk_buffer_text(&owner->name)});

    fk_count now = converted(owner->start, factor, metric.is_span);
    for (size_t i = 0; i + owner->is_evented < owner->stacks.count && !builder->failure; i++) {
        fk_count length =
            converted(owner->values.items[i + owner->is_evented], factor, metric.is_span);
        if (owner->is_evented) {
            now = converted(owner->values.items[i], factor, metric.is_span);
            length =
                FK_MAX(length, fk_count_abs(now)) > FK_COUNT_MAX ? FK_COUNT_MAX + 1 : length - now;
        }
        fk_node_id node = nodes[owner->stacks.items[i]];
        if (length < 0) {
            fk_json_fail_at(self->json, owner->byte, "a profile has a negative weight");
            return;
        }
        if (metric.is_span && fk_wants_times(builder))
            fk_set_time(builder, fk_time_from(now, 1));
        if (length && (owner->stacks.items[i] != FK_ROOT || !owner->is_evented))
            fk_add_count(builder, fk_or_no_stack(builder, node), length);
        now = FK_MIN(now + length, FK_COUNT_MAX);
    }
    fk_set_time(builder, FK_NO_TIME);
}

static void add_threads(document *self)
{
    fk_node_id *nodes = fk_alloc_zeroed(self->tree.nodes.count, sizeof *nodes);
    for (size_t i = 1; i < self->tree.nodes.count; i++) {
        const fk_node *node = &self->tree.nodes.items[i];
        fk_name frame = self->names.items[self->frame_numbers.items[node->name]];
        nodes[i] = frame == FK_NO_NAME ? nodes[node->parent]
                                       : fk_tree_child(&self->reader->stacks.profile->tree,
                                                       nodes[node->parent], frame);
    }
    for (size_t i = 0; i < self->threads.count; i++)
        add_thread(self, &self->threads.items[i], nodes);
    self->reader->records += self->threads.count;
    free(nodes);
}

static void read_document(void *context, fk_json *json)
{
    fk_reader *reader = context;
    document self = {reader, json, .highest_frame = -1};
    fk_tree_init(&self.tree, FK_NO_NAME);
    FK_EACH_MEMBER(key, json) {
        if (fk_is(key, "profiles")) {
            FK_EACH_ITEM(i, json)
                read_thread(&self);
        } else if (fk_is(key, "shared")) {
            FK_EACH_MEMBER(inner, json)
                if (fk_is(inner, "frames"))
                    FK_EACH_ITEM(i, json)
                        read_frame(&self);
        }
    }
    if (self.highest_frame >= (int64_t)self.names.count)
        fk_json_fail_at(json, self.highest_byte, "frame %" PRId64 " is wanted, but there are %zu",
                        self.highest_frame, self.names.count);
    if (!json->status)
        add_threads(&self);

    for (size_t i = 0; i < self.threads.count; i++) {
        thread *owner = &self.threads.items[i];
        fk_buffer_free(&owner->name);
        fk_buffer_free(&owner->unit);
        free(owner->stacks.items);
        free(owner->values.items);
    }
    free(self.threads.items);
    free(self.names.items);
    free(self.frame_numbers.items);
    fk_ids_free(&self.used);
    fk_tree_free(&self.tree);
}

static void read_speedscope(fk_reader *reader)
{
    fk_read_json(reader, read_document, reader);
    fk_warn_of_no_counts(reader);
    fk_warn_of_other_units(reader);
}

const fk_format fk_speedscope_format = {
    .summary = "a speedscope profile",
    .example = "py-spy record -f speedscope -o app.json -- python app.py\n"
               "stackcollapse-speedscope app.json | flamegraph --unit ns > cpu.svg",
    .json_keys = (const char *const[]){"shared.frames", "profiles.unit", "profiles.events",
                                       "profiles.weights", "profiles.endValue", NULL},
    .how_to_get_lines =
        "record with a profiler that writes them, such as py-spy without --nolineno",
    .naming = &fk_speedscope_naming,
    .read = read_speedscope,
};
