#include "collapse/counted.h"

#include "collapse/line_cache.h"

bool fk_is_count_line(fk_text line)
{
    fk_count count;
    return fk_parse_count(fk_trim(line), &count);
}

size_t fk_cut_after_count(fk_text lines)
{
    for (fk_text before = lines; before.length; lines = before)
        if (fk_is_count_line(fk_drop_line(&before)))
            return lines.length;
    return 0;
}

void fk_read_counted_stacks(fk_reader *reader, fk_frame_parser *parse, bool leaves_differ)
{
    fk_line_cache caches[2] = {0};
    fk_place stack_start = {0};
    uint64_t stack_lines = 0;

    for (fk_text line; fk_next_line(reader, &line);) {
        bool is_leaf = leaves_differ && !stack_lines;
        if (!stack_lines)
            stack_start = reader->place;
        if (fk_cache_recall(&caches[is_leaf], reader, line)) {
            stack_lines++;
            continue;
        }

        fk_text text = fk_trim(line);
        fk_count count;
        size_t first = reader->frames.count;
        if (fk_parse_count(text, &count)) {
            fk_add_stack(reader, count);
            stack_lines = 0;
        } else if (fk_starts_with(text, "-") && fk_is_count_line(fk_tail(text, 1))) {
            fk_skip_lines(reader, stack_start, stack_lines + 1, "its stack has a negative count");
            stack_lines = reader->frames.count = 0;
        } else if (text.length && parse(reader, line, is_leaf)) {
            fk_cache_remember(&caches[is_leaf], reader, line, first);
            stack_lines++;
        }
    }
    fk_skip_lines(reader, stack_start, stack_lines, "its stack has no count");
    fk_cache_free(&caches[0]);
    fk_cache_free(&caches[1]);
}
