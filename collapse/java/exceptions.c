/* The stack traces in a Java program's log. Each counts once, and so does each cause.
 *
 *     java.lang.IllegalStateException: no stock
 *         at com.acme.Shop.order(Shop.java:9)
 *         at com.acme.Shop.main(Shop.java:14)
 *     Caused by: java.io.IOException
 *         at com.acme.Store.read(Store.java:8)
 *         ... 2 more
 */
#include "collapse/format.h"
#include "collapse/java/frames.h"

typedef struct exceptions_state {
    bool shortens_packages, drops_packages;
} exceptions_state;

typedef struct trace {
    size_t indent, depth;
    fk_node_id node;
} trace;

typedef struct log_reader {
    fk_reader *reader;
    FK_ARRAY(trace) enclosing; /* the last trace at each indent, the outermost first */
    size_t indent;             /* of the current trace's frames */
    /* What the heading says that it belongs to: the last trace, for a cause, or the last that is
     * indented less. */
    enum { ALONE, CAUSE, SUPPRESSED } relation;
    bool follows_trace, lacks_callers;
} log_reader;

static void forget_traces_from(log_reader *self, size_t indent)
{
    while (self->enclosing.count && FK_LAST(self->enclosing).indent >= indent)
        self->enclosing.count--;
}

/* The outermost `depth` frames of the trace that the current one belongs to. */
static trace shared_callers(log_reader *self, uint64_t depth)
{
    forget_traces_from(self, self->indent + (self->relation == CAUSE));
    if (self->relation == ALONE || !self->enclosing.count ||
        FK_LAST(self->enclosing).depth < depth) {
        self->lacks_callers = true;
        return (trace){.node = FK_ROOT};
    }
    trace callers = FK_LAST(self->enclosing);
    for (; callers.depth > depth; callers.depth--)
        callers.node = fk_tree_node(&self->reader->stacks.profile->tree, callers.node)->parent;
    return callers;
}

static void end_trace(log_reader *self, trace callers)
{
    fk_builder *stacks = &self->reader->stacks;
    size_t depth = callers.depth + stacks->frames.count;
    if (!depth || !fk_check_depth(stacks, depth))
        return;
    forget_traces_from(self, self->indent);
    FK_PUSH(self->enclosing, (trace){self->indent, depth, fk_take_frames(stacks, callers.node)});
    fk_add_count(stacks, FK_LAST(self->enclosing).node, FK_ONE);
    self->follows_trace = true;
    self->relation = ALONE;
}

/* "... 3 more", or as Logback has it, "... 3 common frames omitted". */
static bool parse_omission(fk_text text, uint64_t *count)
{
    return fk_take_prefix(&text, "... ") && fk_parse_decimal(fk_take_word(&text), count) &&
           (fk_is(text, " more") || fk_is(text, " common frames omitted"));
}

/* A heading, the rest of its message, or anything else that was logged. */
static void read_prose(log_reader *self, fk_text text)
{
    fk_builder *stacks = &self->reader->stacks;
    end_trace(self, (trace){.node = FK_ROOT});
    if (fk_starts_with(text, "Suppressed:"))
        self->relation = SUPPRESSED;
    else if (fk_starts_with(text, "Caused by:"))
        self->relation = CAUSE;
    else if (fk_take_prefix(&text, "Exception in thread \""))
        stacks->thread =
            fk_find_thread(stacks, (fk_thread){FK_TEXT(""), fk_take_until(&text, '"')});
    else if (self->follows_trace)
        stacks->thread = NULL;
    self->follows_trace = false;
}

/* What thread dumps say of locks, and loggers of the frames that they hide. */
static const char *const notes[] = {"- locked ",     "- waiting ",      "- parking ",
                                    "- eliminated ", "... suppressed ", NULL};

static void read_line(log_reader *self, fk_text line)
{
    size_t indent = fk_take_while(&line, fk_is_blank).length;
    fk_text text = fk_trim_end(line), frame = text;
    uint64_t omitted;
    if (fk_take_prefix(&frame, "at ") && fk_is_java_frame(frame)) {
        fk_location at = fk_java_location(frame);
        fk_push_location(&self->reader->stacks, &at);
        self->indent = indent;
    } else if (parse_omission(text, &omitted)) {
        self->indent = indent;
        end_trace(self, shared_callers(self, omitted));
    } else if (!fk_any(fk_starts_with, text, notes)) {
        read_prose(self, text);
    }
}

static void read_exceptions(fk_reader *reader)
{
    const exceptions_state *state = reader->state;
    reader->stacks.naming =
        state->drops_packages ? fk_java_naming_without_packages : fk_java_naming;
    reader->stacks.naming.shortens_packages = state->shortens_packages;
    log_reader self = {reader};
    for (fk_text line; fk_next_line(reader, &line);)
        read_line(&self, line);
    end_trace(&self, (trace){.node = FK_ROOT});
    if (self.lacks_callers)
        fk_reader_warn(reader, FK_BROKEN_STACKS,
                       "a cause lacks its outer frames, since the trace that has them is missing");
    free(self.enclosing.items);
}

static bool is_surely_frame(fk_text line)
{
    if (!fk_take_while(&line, fk_is_blank).length || !fk_take_prefix(&line, "at ") ||
        !fk_is_java_frame(line))
        return false;
    fk_location at = fk_java_location(line);
    return at.line || fk_ends_with(at.function.file, ".java") ||
           fk_contains(line, "Native Method)") || fk_contains(line, "(Unknown Source");
}

static bool recognise_exceptions(fk_text head)
{
    return fk_has_line(head, is_surely_frame);
}

#define FIELD(name) offsetof(exceptions_state, name)

static const fk_option options[] = {
    {"shorten-pkgs", FK_FLAG, FIELD(shortens_packages), NULL,
     "cut package names to their first letters", FK_FROM_SCRIPT | FK_NEGATABLE},
    {"no-pkgs", FK_FLAG, FIELD(drops_packages), NULL, "leave package names out",
     FK_FROM_SCRIPT | FK_NEGATABLE},
    {0},
};

const fk_format fk_java_exceptions_format = {
    .summary = "a log with Java's stack traces",
    .example = "stackcollapse-java-exceptions server.log | flamegraph > exceptions.svg",
    .how_to_get_lines = "compile without -g:none",
    .metric = &(const fk_metric_info){"traces", "traces", .countname = "traces"},
    .state_size = sizeof(exceptions_state),
    .options = options,
    .recognise = recognise_exceptions,
    .read = read_exceptions,
    .is_tried_last = true,
};
