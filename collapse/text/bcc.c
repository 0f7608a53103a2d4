/* What bcc's tools print without -f. It folds to what they print with it.
 *
 *         leaf                             64 bytes in 2 allocations from stack
 *         main                                     leaf+0x1c [app]
 *         -                app (41)                main+0x20 [app]
 *             7
 */
#include "collapse/text/bcc.h"

#include "collapse/format.h"
#include "collapse/text/counted.h"
#include "collapse/text/numbered.h"

/* A label is padded to a column of its own. */
static bool take_label(fk_text *line, const char *label)
{
    fk_text rest = *line;
    if (!fk_take_prefix(&rest, label) || !fk_starts_with(rest, "  "))
        return false;
    *line = fk_trim_start(rest);
    return true;
}

/* Drops a pid from the end of `line`, if it stands between `before` and `after`. */
static bool drop_pid(fk_text *line, const char *before, const char *after)
{
    fk_text rest = *line;
    if (!fk_drop_suffix(&rest, after) || !fk_drop_while(&rest, fk_is_digit).length ||
        !fk_drop_suffix(&rest, before))
        return false;
    *line = rest;
    return true;
}

/* "N bytes allocated at:", or "N bytes in M allocations from stack". */
static bool parse_allocation(fk_text line, fk_count *bytes, fk_count *allocations)
{
    *allocations = 0;
    if (!fk_parse_count(fk_take_word(&line), bytes))
        return false;
    return fk_is(line, " bytes allocated at:") ||
           (fk_take_prefix(&line, " bytes in ") &&
            fk_parse_count(fk_take_word(&line), allocations) &&
            fk_is(line, " allocations from stack"));
}

static bool starts_report(fk_text line)
{
    return fk_starts_with(line, "[") && fk_ends_with(line, " stacks with outstanding allocations:");
}

static bool says_microseconds(fk_text line)
{
    return fk_starts_with(line, "Tracing ") && fk_contains(line, " time (us)");
}

static bool says_samples(fk_text line)
{
    return fk_starts_with(line, "Sampling ") && fk_contains(line, " stack");
}

fk_bcc_layout fk_bcc_layout_of(fk_text head)
{
    for (fk_text rest = head; rest.length;) {
        fk_text line = fk_trim(fk_take_line(&rest));
        fk_count count;
        if (parse_allocation(line, &count, &count) || starts_report(line))
            return FK_BCC_BYTES_FIRST;
        if (take_label(&line, "waker:"))
            return FK_BCC_WAKER_FIRST;
        if (take_label(&line, "target:") || (take_label(&line, "-") && drop_pid(&line, "(", ")")) ||
            (fk_starts_with(line, "Tracing ") && fk_contains(line, " functions for \"")))
            return FK_BCC_COUNTS_LAST;
    }
    return fk_has_line(head, says_microseconds) ? FK_BCC_COUNTS_LAST : FK_NOT_BCC;
}

/* Without "#N", "N [<ADDRESS>]" or "ADDRESS" before it, and "+0xOFFSET [MODULE]" after it. */
static fk_text symbol_of(fk_text frame)
{
    uint64_t number;
    fk_take_frame_number(&frame, &number);
    fk_text rest = frame, word = fk_take_word(&rest);
    if (fk_is_all(word, fk_is_digit) && fk_starts_with(rest, " [<"))
        fk_take_word(&rest);
    else if (!rest.length || !fk_parse_hex(word, &number) || word.length < 6)
        rest = frame;
    rest = fk_trim_start(rest);

    static const char *const nameless[] = {"[unknown]", "<null sym>", "(/", "[/", NULL};
    if (!rest.length || fk_any(fk_starts_with, rest, nameless))
        return FK_TEXT("[unknown]");
    fk_drop_suffix(&rest, " [kernel]");
    return fk_head(rest, fk_find(rest, "+0x"));
}

/* Frames are indented, and all else is the tool's own talk. */
static bool is_frame(fk_reader *reader, fk_text line)
{
    static const char *const talk[] = {"Attaching", "Detaching", "Executing", "Sampling", "Tracing",
                                       "^C",        "using ",    "done",      NULL};
    if (fk_is_blank(line.data[0]))
        return true;
    bool is_clock = fk_is_digit(line.data[0]) && fk_count_byte(line, ':') == 2;
    if (!is_clock && !fk_any(fk_starts_with, line, talk))
        fk_skip_line(reader, "it is not indented, as a frame would be");
    return false;
}

static bool parse_frame(fk_reader *reader, fk_text line, bool is_leaf)
{
    (void)is_leaf;
    if (!is_frame(reader, line))
        return false;
    line = fk_trim(line);
    if (fk_is(line, "--")) /* between the kernel's stack and the user's */
        line = FK_TEXT("-");
    else if (take_label(&line, "-"))
        drop_pid(&line, " (", ")");
    else if (!take_label(&line, "--") && !take_label(&line, "waker:") &&
             !take_label(&line, "target:") && !drop_pid(&line, " [", "]"))
        line = symbol_of(line);
    fk_push_frame(&reader->stacks, line);
    return true;
}

/* Unlike wakeuptime, offwaketime puts a pid after each name. */
static bool parse_wakeup_frame(fk_reader *reader, fk_text line, bool is_leaf)
{
    fk_text name = fk_trim(line);
    if (!take_label(&name, "waker:") && !take_label(&name, "target:"))
        return parse_frame(reader, line, is_leaf);
    drop_pid(&name, " ", "");
    fk_push_frame(&reader->stacks, name);
    return true;
}

typedef struct allocation {
    fk_node_id stack;
    fk_count bytes, count;
} allocation;

/* Each of memleak's reports has all that is outstanding, so only the last one counts. */
typedef struct report {
    FK_ARRAY(allocation) allocations;
    bool is_open; /* the last one is getting its frames */
    size_t number;
} report;

static void close_allocation(fk_reader *reader, report *current)
{
    if (current->is_open && !reader->stacks.frames.count)
        fk_push_frame(&reader->stacks, FK_TEXT("[unknown]"));
    if (current->is_open)
        FK_LAST(current->allocations).stack = fk_take_frames(&reader->stacks, FK_ROOT);
    current->is_open = false;
}

static void read_report_line(fk_reader *reader, report *current, fk_text line)
{
    fk_text text = fk_trim(line);
    allocation next = {0};
    if (!text.length || fk_starts_with(text, "addr = ") || fk_is_count_line(text))
        return;
    if (starts_report(text)) {
        close_allocation(reader, current);
        current->allocations.count = 0;
        current->number++;
        reader->records++;
    } else if (parse_allocation(text, &next.bytes, &next.count)) {
        close_allocation(reader, current);
        FK_PUSH(current->allocations, next);
        current->is_open = true;
    } else if (!is_frame(reader, line)) {
        return;
    } else if (current->is_open) {
        fk_push_frame(&reader->stacks, symbol_of(text));
    } else {
        fk_skip_line(reader, "it is a frame with no size before it");
    }
}

static void count_report(fk_reader *reader, const report *last)
{
    fk_builder *stacks = &reader->stacks;
    fk_meaning meaning = last->number ? FK_HELD : FK_ALLOCATED;
    size_t bytes = fk_add_metric(stacks, &(fk_metric_info){.name = "bytes",
                                                           .measure = "bytes",
                                                           .unit = FK_BYTES,
                                                           .colors = "mem",
                                                           .is_default = true,
                                                           .meaning = meaning});
    for (size_t i = 0; i < last->allocations.count && !fk_has_failed(reader); i++) {
        allocation each = last->allocations.items[i];
        stacks->metric = bytes;
        fk_add_count(stacks, each.stack, each.bytes);
        if (!each.count)
            continue;
        stacks->metric = fk_add_metric(stacks, &(fk_metric_info){.name = "allocations",
                                                                 .measure = "allocations",
                                                                 .countname = "allocations",
                                                                 .colors = "mem",
                                                                 .meaning = meaning});
        fk_add_count(stacks, each.stack, each.count);
    }
}

static void read_allocations(fk_reader *reader)
{
    report current = {0};
    for (fk_text line; fk_next_line(reader, &line);)
        read_report_line(reader, &current, line);
    close_allocation(reader, &current);
    count_report(reader, &current);
    if (current.number && !current.allocations.count)
        fk_reader_remark(reader, "its last report has no outstanding allocations");
    else if (current.number > 1)
        fk_reader_remark(reader, "using the last of its %zu reports", current.number);
    free(current.allocations.items);
}

static void read_bcc(fk_reader *reader)
{
    fk_text head = fk_reader_head(reader);
    fk_bcc_layout layout = fk_bcc_layout_of(head);
    if (layout == FK_BCC_BYTES_FIRST) {
        read_allocations(reader);
        return;
    }
    if (fk_has_line(head, says_microseconds))
        fk_add_metric(&reader->stacks,
                      &(fk_metric_info){"time", "microseconds", .unit = FK_MICROSECONDS});
    else if (fk_has_line(head, says_samples))
        fk_add_metric(&reader->stacks, &fk_samples_metric);
    fk_read_counted_stacks(reader, layout == FK_BCC_WAKER_FIRST ? parse_wakeup_frame : parse_frame,
                           false);
}

static bool recognise_bcc(fk_text head)
{
    return fk_bcc_layout_of(head) != FK_NOT_BCC;
}

const fk_format fk_bcc_format = {
    .summary = "the output of bcc's tools",
    .example = "offcputime-bpfcc -p $PID 30 > out.stacks\n"
               "stackcollapse-bcc out.stacks | flamegraph --colors io > waits.svg",
    .recognise = recognise_bcc,
    .read = read_bcc,
};
