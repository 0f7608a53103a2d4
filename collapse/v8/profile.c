#include "collapse/v8/profile.h"

#include "collapse/runtime.h"
#include "core/sort.h"
#include "names/url.h"

#include <inttypes.h>

#define NO_ID INT64_MIN
enum { MICROSECOND = 1000 };

typedef struct parser {
    v8_profile *profile;
    fk_reader *reader;
    fk_json *json;
} parser;

typedef struct call_frame {
    fk_buffer function, url;
    uint32_t line, column; /* from 1, or 0 if unknown */
} call_frame;

void fk_v8_free(v8_profile *profile)
{
    free(profile->nodes.items);
    free(profile->links.items);
    free(profile->samples.items);
    free(profile->deltas.items);
    free(profile->timestamps.items);
    free(profile->ticks.items);
    free(profile->lines.items);
    *profile = (v8_profile){0};
}

/* A callFrame counts lines from 0. Old files have its members in the node, and count from 1. */
static void read_frame_member(fk_json *json, call_frame *frame, fk_text key, int first_line)
{
    if (fk_is(key, "functionName")) {
        fk_put(fk_cleared(&frame->function), fk_json_text(json));
    } else if (fk_is(key, "url")) {
        fk_put(fk_cleared(&frame->url), fk_json_text(json));
    } else if (fk_is(key, "lineNumber") || fk_is(key, "columnNumber")) {
        uint32_t *field = fk_is(key, "lineNumber") ? &frame->line : &frame->column;
        int64_t number = fk_json_integer(json, -1);
        *field = number >= 0 && number < INT32_MAX ? (uint32_t)(number + 1 - first_line) : 0;
    }
}

static void name_node(fk_reader *reader, v8_node *node, const call_frame *frame)
{
    fk_text function = fk_buffer_text(&frame->function), url = fk_buffer_text(&frame->url);
    node->is_idle = !url.length && fk_is(function, "(idle)");
    node->name = FK_NO_NAME;
    if (!url.length && fk_is(function, "(root)"))
        return;
    fk_buffer *plain = fk_cleared(&reader->scratch);
    fk_put_without_secrets(plain, url);
    url = fk_buffer_text(plain);
    fk_take_prefix(&url, "file://");
    fk_location at = {
        {function, .file = url, .first_line = frame->line, .first_column = frame->column},
        .module = url.length || frame->line ? FK_TEXT("") : FK_TEXT("[v8]")};
    node->name = fk_location_frame(&reader->stacks, &at);
}

static void read_ticks(parser *self, v8_node *node)
{
    v8_profile *profile = self->profile;
    uint64_t sum = 0;
    node->first_ticks = (uint32_t)profile->ticks.count;
    FK_EACH_ITEM(i, self->json) {
        int64_t line = 0, ticks = 0;
        FK_EACH_MEMBER(key, self->json)
            if (fk_is(key, "line") || fk_is(key, "ticks"))
                *(fk_is(key, "line") ? &line : &ticks) = fk_json_integer(self->json, 0);
        if (line > 0 && line <= INT32_MAX && ticks > 0 && ticks <= INT32_MAX - (int64_t)sum)
            FK_PUSH(profile->ticks, (v8_ticks){sum += (uint64_t)ticks, (uint32_t)line});
    }
    node->tick_count = (uint32_t)profile->ticks.count - node->first_ticks;
}

static void link_children(parser *self, size_t first, const v8_node *node)
{
    for (size_t i = first; i < self->profile->links.count; i++)
        if (self->profile->links.items[i].parent == NO_ID)
            self->profile->links.items[i].parent = node->id;
}

/* Its children are ids, or in a nested tree nodes. */
// NOLINTNEXTLINE(misc-no-recursion): bounded by FK_MAX_NESTING
static void read_node(parser *self, size_t parent)
{
    fk_json *json = self->json;
    v8_profile *profile = self->profile;
    size_t index = profile->nodes.count, first_link = FK_NOWHERE;
    v8_node node = {fk_json_position(json), NO_ID,
                    .parent_back = parent == FK_NOWHERE ? 0 : (uint32_t)(index - parent)};
    FK_PUSH(profile->nodes, node);
    call_frame frame = {0};
    int64_t parent_id = NO_ID;
    FK_EACH_MEMBER(key, json) {
        if (fk_is(key, "id")) {
            node.id = fk_json_integer(json, NO_ID);
        } else if (fk_is(key, "parent")) {
            parent_id = fk_json_integer(json, NO_ID);
        } else if (fk_is(key, "hitCount") || fk_is(key, "selfSize")) {
            profile->is_heap |= fk_is(key, "selfSize");
            node.own = fk_json_number(json, 0);
        } else if (fk_is(key, "positionTicks") &&
                   fk_wants_detail(&self->reader->stacks, FK_DETAIL_LINES)) {
            read_ticks(self, &node);
        } else if (fk_is(key, "callFrame")) {
            FK_EACH_MEMBER(inner, json)
                read_frame_member(json, &frame, inner, 0);
        } else if (fk_is(key, "children")) {
            FK_EACH_ITEM(i, json) {
                if (fk_json_peek(json) == FK_JSON_OBJECT) {
                    read_node(self, index);
                    continue;
                }
                first_link = FK_MIN(first_link, profile->links.count);
                FK_PUSH(profile->links, (v8_link){node.byte, NO_ID, fk_json_integer(json, 0)});
            }
        } else {
            read_frame_member(json, &frame, key, 1);
        }
    }
    link_children(self, first_link, &node);
    if (parent_id != NO_ID)
        FK_PUSH(profile->links, (v8_link){node.byte, parent_id, node.id});
    name_node(self->reader, &node, &frame);
    profile->nodes.items[index] = node;
    fk_buffer_free(&frame.function);
    fk_buffer_free(&frame.url);
}

static int64_t read_time(fk_json *json)
{
    return fk_time_from(fk_json_number(json, 0), MICROSECOND);
}

void fk_v8_read_member(v8_profile *profile, fk_reader *reader, fk_json *json, fk_text key)
{
    parser self = {profile, reader, json};
    if (fk_is(key, "head")) {
        read_node(&self, FK_NOWHERE);
    } else if (fk_is(key, "nodes")) {
        FK_EACH_ITEM(i, json)
            read_node(&self, FK_NOWHERE);
    } else if (fk_is(key, "samples")) {
        profile->samples_byte = fk_json_position(json);
        FK_EACH_ITEM(i, json) {
            if (fk_json_peek(json) == FK_JSON_OBJECT) /* a heap's, which its nodes sum up */
                fk_json_skip(json);
            else
                FK_PUSH(profile->samples, fk_json_integer(json, NO_ID));
        }
    } else if (fk_is(key, "timeDeltas")) {
        FK_EACH_ITEM(i, json)
            FK_PUSH(profile->deltas, read_time(json));
    } else if (fk_is(key, "timestamps")) {
        FK_EACH_ITEM(i, json)
            FK_PUSH(profile->timestamps, read_time(json));
    } else if (fk_is(key, "lines") && fk_wants_detail(&reader->stacks, FK_DETAIL_LINES)) {
        FK_EACH_ITEM(i, json)
            FK_PUSH(profile->lines, fk_json_integer(json, 0));
    } else if (fk_is(key, "startTime")) {
        profile->start = read_time(json);
    } else if (fk_is(key, "endTime")) {
        profile->end = read_time(json);
    }
}

void fk_v8_append(v8_profile *profile, const v8_profile *piece)
{
    for (size_t i = 0; i < piece->nodes.count; i++) {
        FK_PUSH(profile->nodes, piece->nodes.items[i]);
        FK_LAST(profile->nodes).first_ticks += (uint32_t)profile->ticks.count;
    }
    for (size_t i = 0; i < piece->ticks.count; i++)
        FK_PUSH(profile->ticks, piece->ticks.items[i]);
    for (size_t i = 0; i < piece->links.count; i++)
        FK_PUSH(profile->links, piece->links.items[i]);
    for (size_t i = 0; i < piece->samples.count; i++) {
        FK_PUSH(profile->samples, piece->samples.items[i]);
        while (piece->lines.count && profile->lines.count < profile->samples.count)
            FK_PUSH(profile->lines, 0);
        if (i < piece->lines.count)
            FK_LAST(profile->lines) = piece->lines.items[i];
        if (piece->deltas.count)
            FK_PUSH(profile->deltas, i < piece->deltas.count ? piece->deltas.items[i] : FK_NO_TIME);
    }
    profile->start = piece->start ? piece->start : profile->start;
    profile->end = piece->end ? piece->end : profile->end;
}

static void add_calls(const v8_profile *profile, fk_call_table *calls)
{
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        const v8_node *node = &profile->nodes.items[i];
        fk_add_call(calls, node->name, node->parent_back ? i - node->parent_back : FK_NO_CALL,
                    node->byte);
        if (node->id != NO_ID)
            fk_identify_call(calls, i, (uint64_t)node->id);
    }
    for (size_t i = 0; i < profile->links.count; i++) {
        v8_link link = profile->links.items[i];
        uint32_t child = fk_call_with_id(calls, (uint64_t)link.child, link.byte);
        fk_set_caller(calls, child, fk_call_with_id(calls, (uint64_t)link.parent, link.byte));
    }
}

typedef struct folder {
    const v8_profile *profile;
    fk_call_table *calls;
    size_t time_metric;
    uint32_t *samples_seen; /* for each node */
} folder;

static void add_count(const folder *self, uint32_t row, int64_t line, fk_count count)
{
    fk_call_table *calls = self->calls;
    if (count < 0)
        fk_json_fail_at(calls->json, calls->rows.items[row].byte, "a node's count is negative");
    if (count <= 0 || (row < self->profile->nodes.count && self->profile->nodes.items[row].is_idle))
        return;

    fk_profile *profile = calls->builder->profile;
    fk_node_id node = fk_call_node(calls, row);
    fk_node leaf = *fk_tree_node(&profile->tree, node);
    if (line > 0 && line <= INT32_MAX && node != FK_ROOT && fk_has_locations(profile))
        node = fk_tree_child(&profile->tree, leaf.parent,
                             fk_locations_at_line(&profile->locations, leaf.name, (uint32_t)line));
    fk_add_count(calls->builder, node, count);
}

/* V8 says how many of a node's samples were on each line, but not which. Stepping through its ticks
 * by a large prime gives each line exactly its count, spread over the whole recording. */
static int64_t next_line(const folder *self, uint32_t row)
{
    const v8_node *node =
        row < self->profile->nodes.count ? &self->profile->nodes.items[row] : NULL;
    if (!node || !node->tick_count)
        return 0;
    const v8_ticks *ticks = self->profile->ticks.items + node->first_ticks;
    uint64_t tick =
        (uint64_t)self->samples_seen[row]++ * 2654435761U % ticks[node->tick_count - 1].running_sum;
    return ticks[fk_count_up_to(ticks, node->tick_count, sizeof *ticks, tick)].line;
}

/* The samples' numbers by rising time, which is their key. NULL unless all have one. */
static fk_keyed *order_by_time(const v8_profile *profile)
{
    size_t count = profile->samples.count;
    fk_keyed *order = fk_alloc(count, sizeof *order);
    int64_t time = profile->start;
    for (size_t i = 0; i < count; i++) {
        time = i < profile->timestamps.count ? profile->timestamps.items[i]
               : i < profile->deltas.count   ? fk_time_after(time, profile->deltas.items[i])
                                             : FK_NO_TIME;
        if (time == FK_NO_TIME) {
            free(order);
            return NULL;
        }
        order[i] = (fk_keyed){(uint64_t)(time + FK_MAX_TIME), i};
    }
    fk_sort_keyed(order, count);
    return order;
}

bool fk_v8_is_timed(const v8_profile *profile)
{
    fk_keyed *order = profile->samples.count ? order_by_time(profile) : NULL;
    bool is_timed = order && order[0].key != order[profile->samples.count - 1].key;
    free(order);
    return is_timed;
}

/* The last lasts until the profile ends, but no longer than the others do on average. */
static uint64_t length_of(const v8_profile *profile, const fk_keyed *order, size_t place)
{
    if (place + 1 < profile->samples.count)
        return order[place + 1].key - order[place].key;
    uint64_t mean = (order[place].key - order[0].key) / FK_MAX(place, 1);
    uint64_t end = profile->end == FK_NO_TIME ? 0 : (uint64_t)(profile->end + FK_MAX_TIME);
    return end > order[place].key ? FK_MIN(end - order[place].key, mean) : mean;
}

static void add_samples(const folder *self)
{
    const v8_profile *profile = self->profile;
    fk_builder *builder = self->calls->builder;
    size_t count_metric = builder->metric;
    fk_keyed *order = order_by_time(profile);
    for (size_t place = 0; place < profile->samples.count && !self->calls->json->status; place++) {
        size_t i = order ? order[place].item : place;
        uint32_t row = fk_call_with_id(self->calls, (uint64_t)profile->samples.items[i],
                                       profile->samples_byte);
        int64_t line = i < profile->lines.count ? profile->lines.items[i] : next_line(self, row);
        fk_set_time(builder, order ? (int64_t)order[place].key - FK_MAX_TIME : FK_NO_TIME);
        add_count(self, row, line, FK_ONE);
        if (order && self->time_metric != FK_NOWHERE) {
            builder->metric = self->time_metric;
            add_count(self, row, line, fk_whole(length_of(profile, order, place)));
            builder->metric = count_metric;
        }
    }
    fk_set_time(builder, FK_NO_TIME);
    free(order);
}

/* For a profile that has no samples. */
static void add_own_count(const folder *self, uint32_t row)
{
    const v8_node *node = &self->profile->nodes.items[row];
    fk_count placed = 0;
    for (uint32_t i = 0; i < node->tick_count && node->own > 0; i++) {
        v8_ticks ticks = self->profile->ticks.items[node->first_ticks + i];
        fk_count sum = FK_MIN(fk_whole(ticks.running_sum), node->own);
        add_count(self, row, ticks.line, sum - placed);
        placed = sum;
    }
    add_count(self, row, 0, node->own - placed);
}

void fk_v8_fold(const v8_profile *profile, fk_call_table *calls, size_t time_metric)
{
    folder self = {profile, calls, time_metric,
                   fk_alloc_zeroed(profile->nodes.count, sizeof(uint32_t))};
    add_calls(profile, calls);
    add_samples(&self);
    for (uint32_t row = 0; !profile->samples.count && row < profile->nodes.count; row++)
        add_own_count(&self, row);
    free(self.samples_seen);
}
