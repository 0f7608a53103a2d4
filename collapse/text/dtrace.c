/* DTrace's printed aggregations, such as @[ustack()] = count(). */
#include "collapse/format.h"
#include "collapse/text/bcc.h"
#include "collapse/text/counted.h"
#include "collapse/text/prose.h"

typedef struct dtrace_state {
    bool include_offset;
} dtrace_state;

static bool is_heading(fk_text line)
{
    fk_take_prefix(&line, "^C");
    return fk_is(fk_take_word(&line), "CPU") && fk_is(fk_take_word(&line), "ID");
}

/* CPU ID [FUNCTION]:NAME */
static bool is_probe(fk_text line)
{
    fk_text cpu = fk_take_word(&line), id = fk_take_word(&line);
    return fk_is_all(cpu, fk_is_digit) && fk_is_all(id, fk_is_digit) && fk_has_byte(line, ':');
}

static bool is_banner(fk_text line)
{
    static const char *const starts[] = {"dtrace:", "^C", "Tracing...", "Sampling...", NULL};
    return fk_any(fk_starts_with, line, starts) || is_heading(line) || is_probe(line);
}

/* Frames are indented, except for a key that the script prints itself, such as execname. In the
 * first three lines, which stackcollapse.pl never looks at, that is more likely a greeting. */
static bool is_greeting(const fk_reader *reader, fk_text line)
{
    return reader->source.lines_before + reader->source.place.line <= 3 && !fk_understood(reader) &&
           !fk_is_blank(line.data[0]);
}

/* "value  ---- Distribution ---- count", and then rows such as "1024 |@@@@    12". */
static bool is_of_histogram(fk_text line)
{
    fk_count count;
    fk_text text = fk_trim(line);
    size_t bar = fk_find(text, " |");
    if (bar == FK_NOWHERE)
        return fk_starts_with(text, "value ") && fk_contains(text, "-- Distribution --");
    return bar && fk_is_digit(text.data[bar - 1]) && fk_drop_count(&text, &count);
}

static bool parse_frame(fk_reader *reader, fk_text line, bool is_leaf)
{
    const dtrace_state *state = reader->state;
    if (is_banner(line))
        return false;
    if (is_of_histogram(line)) {
        fk_skip_lines(reader, reader->source.place, reader->stacks.frames.count + 1,
                      "a stack has a histogram in place of a count; use count() or sum()");
        reader->stacks.frames.count = 0;
        return false;
    }
    if (is_greeting(reader, line)) {
        fk_skip_line(reader, "it is not indented, as a frame would be");
        return false;
    }

    reader->stacks.naming.shows_offsets = state->include_offset;
    reader->stacks.naming.is_leaf = is_leaf;
    fk_push_chain(&reader->stacks, &(fk_location){{fk_trim(line)}});
    return true;
}

static void read_dtrace(fk_reader *reader)
{
    const dtrace_state *state = reader->state;
    /* People give bcc's output to this command, since stackcollapse.pl reads most of it. */
    fk_bcc_layout bcc = fk_bcc_layout_of(fk_reader_head(reader));
    if (bcc == FK_BCC_BYTES_FIRST)
        fk_reader_fail(reader, "its counts come before their stacks");
    else if (bcc != FK_NOT_BCC && !reader->compat && !state->include_offset)
        fk_bcc_format.read(reader);
    else
        fk_read_counted_stacks(reader, parse_frame, state->include_offset);
}

/* Code, JSON and prose are indented too, but their lines are many words, or end in punctuation. */
static bool is_like_frame(fk_text line)
{
    fk_text text = fk_trim(line);
    fk_count count;
    return fk_is_blank(line.data[0]) && !fk_drop_count(&line, &count) && !fk_is_unlike_name(text) &&
           !fk_has_byte(FK_TEXT(",.:;{[\""), text.data[text.length - 1]);
}

/* Without the heading (dtrace -q): mostly frames, and a count after one of them. */
static bool recognise_dtrace(fk_text head)
{
    enum { FREE_LINES = 3 }; /* which stackcollapse.pl skips */
    if (fk_has_line(head, is_heading))
        return true;
    size_t frames = 0, counts = 0, others = 0;
    for (bool follows_frame = false; head.length;) {
        fk_text line = fk_take_line(&head);
        bool is_count = fk_is_count_line(line);
        counts += follows_frame && is_count;
        bool is_text = !is_count && fk_trim(line).length && !is_banner(line);
        follows_frame = is_text && is_like_frame(line);
        frames += follows_frame;
        others += is_text && !follows_frame;
    }
    return counts && others <= frames / 10 + 2 * counts + FREE_LINES;
}

static const fk_option options[] = {
    {"includeoffset", FK_FLAG, offsetof(dtrace_state, include_offset), NULL,
     "keep the offsets of all frames but the leaf"},
    {0},
};

const fk_format fk_dtrace_format = {
    .summary = "DTrace output",
    .example = "dtrace -n 'profile-97 /pid == $target/ { @[ustack()] = count(); }' -c ./program -o "
               "out.stacks\n"
               "stackcollapse-dtrace out.stacks | flamegraph > cpu.svg",
    .state_size = sizeof(dtrace_state),
    .options = options,
    .recognise = recognise_dtrace,
    .naming = &fk_dtrace_naming,
    .compat_naming = &fk_compat_dtrace_naming,
    .read = read_dtrace,
    .cut = fk_cut_after_count,
};
