/* bpftrace's maps, with a stack among their keys:
 *
 *     @name[
 *         leaf+8
 *         caller+20
 *     , comm]: 3
 */
#include "collapse/format.h"

typedef struct bpftrace_reader {
    fk_reader *reader;
    fk_names maps;
    bool is_in_entry;
    fk_place entry_start;
    uint64_t entry_lines;
    fk_name leading_keys; /* those before the stack, which go at its root; or FK_NO_NAME */
} bpftrace_reader;

/* "@NAME[" */
static bool take_map(fk_text *line, fk_text *name)
{
    fk_text rest = *line;
    if (!fk_take_prefix(&rest, "@"))
        return false;
    *name = fk_take_while(&rest, fk_is_word_byte);
    if (!fk_take_prefix(&rest, "["))
        return false;
    *line = rest;
    return true;
}

/* "]: COUNT" */
static bool drop_count(fk_text *line, fk_count *count)
{
    fk_text rest = fk_trim_end(*line);
    if (!fk_parse_count(fk_drop_while(&rest, fk_is_digit), count) || !fk_drop_suffix(&rest, "]: "))
        return false;
    *line = rest;
    return true;
}

static bool is_separator(char c)
{
    return c == ',' || fk_is_blank(c);
}

static fk_text without_separators(fk_text keys)
{
    fk_take_while(&keys, is_separator);
    fk_drop_while(&keys, is_separator);
    return keys;
}

static void end_entry(bpftrace_reader *self, fk_text keys, fk_count count)
{
    fk_reader *reader = self->reader;
    if (reader->compat) {
        fk_take_prefix(&keys, ",");
        fk_take_prefix(&keys, " ");
    } else {
        keys = without_separators(keys);
    }
    if (keys.length)
        fk_push_symbol(&reader->stacks, keys);
    if (self->leading_keys != FK_NO_NAME)
        fk_push_name(&reader->stacks, self->leading_keys);
    fk_add_stack(&reader->stacks, count);
    self->is_in_entry = false;
}

static void abandon_entry(bpftrace_reader *self)
{
    if (self->is_in_entry)
        fk_skip_lines(self->reader, self->entry_start, self->entry_lines, "its stack has no count");
    self->reader->stacks.frames.count = 0;
    self->is_in_entry = false;
}

static void start_entry(bpftrace_reader *self, fk_text map, fk_text keys)
{
    fk_reader *reader = self->reader;
    fk_count count;
    reader->has_gap |= self->is_in_entry;
    abandon_entry(self);
    self->leading_keys = FK_NO_NAME;

    /* On one line, it has a stack only if one of its keys is empty. */
    bool is_whole = drop_count(&keys, &count);
    if (is_whole && keys.length && !fk_starts_with(keys, ",") && !fk_ends_with(keys, ", ")) {
        fk_skip_line(reader, "this map entry has no stack");
        return;
    }
    fk_intern(&self->maps, map);
    if (is_whole) {
        end_entry(self, keys, count);
        return;
    }
    if (without_separators(keys).length)
        self->leading_keys = fk_text_frame(&reader->stacks, without_separators(keys));
    self->is_in_entry = true;
    self->entry_start = reader->source.place;
    self->entry_lines = 1;
}

/* Where "+OFFSET" starts. What follows it is " (MODULE)" or "@FILE:LINE". */
static size_t find_offset(fk_text frame)
{
    for (fk_text rest = frame; fk_has_byte(rest, '+');) {
        fk_take_until(&rest, '+');
        size_t at = frame.length - rest.length - 1;
        bool is_hex = fk_take_prefix(&rest, "0x");
        if (fk_take_while(&rest, is_hex ? fk_is_hex_digit : fk_is_digit).length &&
            (!rest.length || fk_starts_with(rest, " (") || fk_starts_with(rest, "@")))
            return at;
    }
    return FK_NOWHERE;
}

/* "SYMBOL+OFFSET", which ustack(perf) puts between an address and a module. A call that was inlined
 * has no offset, and says so first or, in that style, last. */
static void push_frame(fk_reader *reader, fk_text frame)
{
    fk_text rest = frame, word = fk_take_word(&rest);
    if (rest.length && fk_is_all(word, fk_is_hex_digit) &&
        (fk_is_digit(word.data[0]) || word.length >= 6))
        frame = fk_trim_start(rest);
    bool is_inlined = fk_take_prefix(&frame, "[inlined] ") || fk_contains(frame, " (inlined)");
    size_t end = find_offset(frame);
    if (is_inlined)
        end = FK_MIN(end, FK_MIN(fk_find(frame, " (inlined)"), fk_find_byte(frame, '@')));
    else if (end == FK_NOWHERE)
        end = FK_MIN(fk_find(frame, " (["), fk_find(frame, " (/"));

    fk_buffer *name = fk_cleared(&reader->scratch);
    fk_put(name, end ? fk_head(frame, end) : FK_TEXT("[unknown]"));
    if (is_inlined)
        fk_put_string(name, "_[i]");
    fk_push_frame(&reader->stacks, fk_buffer_text(name));
}

static void add_line_of_entry(fk_reader *reader, fk_text line)
{
    /* A line that starts with a comma divides two stacks, and may have keys of its own. */
    bool divides = fk_starts_with(line, ",");
    fk_text name = reader->compat ? fk_trim_start(line)
                   : divides      ? without_separators(line)
                                  : fk_trim(line);
    if (name.length && (reader->compat || divides))
        fk_push_symbol(&reader->stacks, name);
    else if (name.length)
        push_frame(reader, name);
}

/* With a value that is no count, as those of hist() and stats() are not. */
static bool ends_entry(fk_text line)
{
    return fk_starts_with(line, "]:") || (fk_starts_with(line, ",") && fk_contains(line, "]:"));
}

static void read_line(bpftrace_reader *self, fk_text line)
{
    fk_reader *reader = self->reader;
    fk_text map;
    fk_count count;
    if (take_map(&line, &map)) {
        start_entry(self, map, line);
    } else if (!self->is_in_entry) {
        if (fk_trim(line).length && !fk_starts_with(line, "Attach") && !fk_starts_with(line, "^C"))
            fk_skip_line(reader, "it is not part of a map entry");
    } else if (drop_count(&line, &count)) {
        end_entry(self, line, count);
    } else if (ends_entry(line)) {
        self->entry_lines++;
        abandon_entry(self);
    } else {
        self->entry_lines++;
        add_line_of_entry(reader, line);
    }
}

static void read_bpftrace(fk_reader *reader)
{
    bpftrace_reader self = {.reader = reader};
    for (fk_text line; fk_next_line(reader, &line);)
        read_line(&self, line);
    reader->lacks_ending = self.is_in_entry;
    abandon_entry(&self);
    if (fk_names_count(&self.maps) > 1)
        fk_reader_remark(reader,
                         "the stacks of %zu maps are added together, among them @%s and @%s",
                         fk_names_count(&self.maps), fk_name_text(&self.maps, 0).data,
                         fk_name_text(&self.maps, 1).data);
    fk_names_free(&self.maps);
}

static bool starts_stack(fk_text line)
{
    fk_text map;
    return take_map(&line, &map) && (!fk_trim(line).length || fk_ends_with(fk_trim(line), ","));
}

static bool recognise_bpftrace(fk_text head)
{
    return fk_has_line(head, starts_stack);
}

const fk_format fk_bpftrace_format = {
    .summary = "bpftrace output",
    .example = "bpftrace -e 'profile:hz:99 { @[kstack, ustack, comm] = count(); }' > out.bt\n"
               "stackcollapse-bpftrace out.bt | flamegraph > cpu.svg",
    .recognise = recognise_bpftrace,
    .compat_naming = &fk_compat_plain_naming,
    .read = read_bpftrace,
};
