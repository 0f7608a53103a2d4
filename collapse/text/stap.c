/* SystemTap's print_stack(), each stack followed by its count:
 *
 *      0xffffffff81000010 : vfs_read+0x10/0x90 [kernel]
 */
#include "collapse/format.h"
#include "collapse/text/counted.h"

static bool parse_frame(fk_reader *reader, fk_text line, bool is_leaf)
{
    (void)is_leaf;
    static const char *const messages[] = {"WARNING: ", "ERROR: ", "Pass ", NULL};
    if (fk_any(fk_starts_with, line, messages)) {
        fk_skip_line(reader, "it is a message from stap");
        return false;
    }
    fk_push_symbol(&reader->stacks, fk_trim_start(line));
    return true;
}

static void read_stap(fk_reader *reader)
{
    fk_read_counted_stacks(reader, parse_frame, false);
}

static bool is_frame(fk_text line)
{
    line = fk_trim_start(line);
    return fk_take_prefix(&line, "0x") && fk_take_while(&line, fk_is_hex_digit).length &&
           fk_starts_with(line, " : ");
}

static bool recognise_stap(fk_text head)
{
    return fk_has_line(head, is_frame);
}

const fk_format fk_stap_format = {
    .summary = "SystemTap output",
    .example = "stap -e 'global s; probe timer.profile { s[backtrace()] <<< 1 }\n"
               "  probe end { foreach (b in s) { print_stack(b); printf(\"\\t%d\\n\", "
               "@count(s[b])) } }' > out.stap\n"
               "stackcollapse-stap out.stap | flamegraph > cpu.svg",
    .recognise = recognise_stap,
    .naming = &fk_stap_naming,
    .compat_naming = &fk_compat_stap_naming,
    .read = read_stap,
    .cut = fk_cut_after_count,
};
