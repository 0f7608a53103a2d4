/* From one thread's begin, end and complete events to self time for each stack. */
#include "collapse/chrome/trace.h"

static int by_time(const void *first, const void *second)
{
    const trace_mark *a = first, *b = second;
    return a->start != b->start ? FK_COMPARE(a->start, b->start)
                                : FK_COMPARE(a->position, b->position);
}

/* Longer first, since clang writes children before their parents. */
static int parents_first(const void *first, const void *second)
{
    const trace_mark *a = first, *b = second;
    return a->start == b->start && a->end != b->end ? FK_COMPARE(b->end, a->end) : by_time(a, b);
}

static inline void sort_unless_sorted(trace_mark *marks, size_t count,
                                      int (*compare)(const void *, const void *))
{
    for (size_t i = 1; i < count; i++) {
        if (compare(&marks[i - 1], &marks[i]) > 0) {
            qsort(marks, count, sizeof *marks, compare);
            return;
        }
    }
}

typedef struct pairing {
    FK_ARRAY(trace_mark *) open;
    /* So that an end that matches nothing costs no search: how many of the outermost `counted` open
     * spans have each name. */
    fk_map counts;
    size_t counted;
} pairing;

static size_t *count_of(pairing *self, fk_name name)
{
    return FK_MAP_ENTRY(&self->counts, FK_KEY(name), size_t);
}

static bool is_open(pairing *self, fk_name name)
{
    if (FK_LAST(self->open)->name == name)
        return true;
    for (; self->counted < self->open.count; self->counted++)
        ++*count_of(self, self->open.items[self->counted]->name);
    return *count_of(self, name) > 0;
}

static fk_name close_top(pairing *self, int64_t time)
{
    trace_mark *top = self->open.items[--self->open.count];
    top->end = time;
    if (self->counted > self->open.count) {
        self->counted--;
        --*count_of(self, top->name);
    }
    return top->name;
}

/* An async task may end on another thread. Closing the top span for it would cut an
 * unrelated one. */
static void close_span(pairing *self, const trace_mark *end, trace_repairs *repairs)
{
    if (!self->open.count || (end->name != FK_NO_NAME && !is_open(self, end->name))) {
        repairs->ignored++;
        return;
    }
    while (close_top(self, end->start) != end->name && end->name != FK_NO_NAME)
        repairs->force_closed++;
}

/* Gives each B its end, and keeps only the spans that have a length. Returns their number. */
static size_t pair_marks(trace_mark *marks, size_t count, trace_repairs *repairs)
{
    pairing self = {0};
    int64_t latest = INT64_MIN;
    for (trace_mark *mark = marks; mark < marks + count; mark++) {
        latest = FK_MAX(latest, FK_MAX(mark->start, mark->end));
        if (mark->end == TRACE_END)
            close_span(&self, mark, repairs);
        else if (mark->end == TRACE_BEGIN)
            FK_PUSH(self.open, mark);
    }
    repairs->unclosed += self.open.count;
    while (self.open.count)
        close_top(&self, latest);
    free(self.open.items);
    fk_map_free(&self.counts);

    size_t spans = 0;
    for (size_t i = 0; i < count; i++) {
        marks[spans] = marks[i];
        spans += marks[i].end > marks[i].start;
    }
    return spans;
}

/* Cuts each span at its parent's end, and finds its node. */
static void nest(trace_spans *self)
{
    FK_ARRAY(const trace_mark *) open = {0};
    fk_tree_init(&self->tree, FK_EMPTY_NAME);
    FK_PUSH(self->self_times, 0);
    for (trace_mark *span = self->marks; span < self->marks + self->count; span++) {
        while (open.count && FK_LAST(open)->end <= span->start)
            open.count--;
        const trace_mark *parent = open.count ? FK_LAST(open) : &(trace_mark){.end = INT64_MAX};
        self->repairs.cut += span->end > parent->end;
        span->end = FK_MIN(span->end, parent->end);
        span->node = fk_tree_child(&self->tree, parent->node, span->name);
        if (span->node == self->self_times.count)
            FK_PUSH(self->self_times, 0);
        uint64_t length = (uint64_t)span->end - (uint64_t)span->start;
        self->self_times.items[span->node] += length;
        self->self_times.items[parent->node] -= length;
        FK_PUSH(open, span);
        self->depth = FK_MAX(self->depth, open.count);
    }
    fk_tree_drop_index(&self->tree);
    free(open.items);
}

trace_spans fk_trace_find_spans(trace_mark *marks, size_t count)
{
    trace_spans spans = {marks};
    sort_unless_sorted(marks, count, by_time);
    spans.count = pair_marks(marks, count, &spans.repairs);
    sort_unless_sorted(marks, spans.count, parents_first);
    nest(&spans);
    return spans;
}

void fk_trace_spans_free(trace_spans *spans)
{
    free(spans->marks);
    fk_tree_free(&spans->tree);
    free(spans->self_times.items);
}

typedef struct open_span {
    int64_t end;
    fk_node_id node;
} open_span;

typedef struct sweep {
    fk_builder *stacks;
    FK_ARRAY(open_span) open;
    int64_t now;
} sweep;

/* Gives the time up to `time` to whichever span is innermost at each moment. */
static void advance(sweep *self, int64_t time)
{
    while (self->open.count) {
        open_span top = FK_LAST(self->open);
        int64_t until = FK_MIN(top.end, time);
        if (until > self->now) {
            fk_set_time(self->stacks, self->now);
            fk_add_count(self->stacks, top.node, ((fk_count)until - self->now) * TRACE_NANOSECOND);
        }
        self->now = until;
        if (top.end > time)
            break;
        self->open.count--;
    }
    self->now = time;
}

static void add_in_time_order(fk_builder *stacks, const trace_spans *spans, const fk_node_id *nodes)
{
    sweep self = {stacks};
    for (size_t i = 0; i < spans->count && !stacks->failure; i++) {
        advance(&self, spans->marks[i].start);
        FK_PUSH(self.open, (open_span){spans->marks[i].end, nodes[spans->marks[i].node]});
    }
    advance(&self, INT64_MAX);
    free(self.open.items);
}

void fk_trace_fold_spans(fk_builder *stacks, const trace_spans *spans)
{
    if (!fk_check_depth(stacks, spans->depth))
        return;
    fk_node_id *nodes = fk_tree_add(&stacks->profile->tree, &spans->tree, NULL);
    if (fk_wants_times(stacks) || stacks->profile->is_timeline)
        add_in_time_order(stacks, spans, nodes);
    else
        for (fk_node_id id = 1; id < spans->self_times.count; id++)
            if (spans->self_times.items[id])
                fk_add_count(stacks, nodes[id], spans->self_times.items[id] * TRACE_NANOSECOND);
    free(nodes);
}
