#include "collapse/foreign.h"

#include "collapse/text/prose.h"

static const struct {
    const char *magic;
    const char *advice;
} binaries[] = {
    {"\xFD"
     "7zXZ",
     "this is xz data; unpack it with: xz -dc"},
    {"PERFILE2", "this is a perf.data recording, which stackcollapse-perf reads"},
    {"BZh91AY&SY", "this is bzip2 data; unpack it with: bzip2 -dc"},
    {"\x04\x22\x4D\x18", "this is LZ4 data; unpack it with: lz4 -dc"},
    {"PK\x03\x04", "this is a zip archive; unpack it with: unzip -p"},
    {"\x7F"
     "ELF",
     "this is a program or a core file, not a profile"},
    {"\x89PNG", "this is a picture, not a profile"},
};

/* A header holds, in octal, the sum of its bytes, with that field's own counted as spaces. */
static bool is_tar(fk_text head)
{
    enum { HEADER = 512, SUM_OFFSET = 148, SUM_SIZE = 8, MAGIC_OFFSET = 257 };
    if (head.length < HEADER || !fk_starts_with(fk_tail(head, MAGIC_OFFSET), "ustar"))
        return false;
    unsigned sum = 0;
    for (size_t i = 0; i < HEADER; i++)
        sum += i - SUM_OFFSET < SUM_SIZE ? ' ' : (unsigned char)head.data[i];
    char digits[SUM_SIZE + 4];
    snprintf(digits, sizeof digits, "%06o", sum);
    return fk_contains(fk_head(fk_tail(head, SUM_OFFSET), SUM_SIZE), digits);
}

static bool is_perf_report_heading(fk_text line)
{
    return fk_take_prefix(&line, "#") &&
           (fk_starts_with(fk_trim(line), "Overhead") || fk_starts_with(fk_trim(line), "Children"));
}

bool fk_refuse_foreign(const fk_input *input, fk_log *log)
{
    fk_text head = fk_buffer_text(&input->head);
    const char *advice = NULL;
    if (fk_starts_with(head, "#") && fk_has_line(head, is_perf_report_heading) &&
        !fk_detect_format(head))
        advice = "it looks like perf report text; the stacks come from: perf script";
    /* pprof's texts have indented lines of addresses, as perf's has. */
    fk_text first = fk_take_line(&(fk_text){head.data, head.length});
    const char *kind = fk_starts_with(first, "--- ") || fk_contains(first, " profile:")
                           ? fk_marked_kind(first)
                           : NULL;
    if (kind)
        return !fk_fail(log, "%s: it looks like %s", input->name, kind);
    if (is_tar(head))
        advice = "this is a tar archive; unpack it with: tar -xOf";
    for (size_t i = 0; i < FK_COUNT_OF(binaries); i++)
        if (fk_starts_with(head, binaries[i].magic))
            advice = binaries[i].advice;
    if (advice)
        fk_set_error(log, "%s: %s", input->name, advice);
    return advice != NULL;
}

/* The same, or failing that whether it is text at all. */
static const char *look_alike(fk_text head)
{
    const char *kind = fk_marked_kind(head);
    return kind || !fk_has_byte(head, '\0') ? kind : "binary data";
}

bool fk_is_foreign(fk_text head)
{
    const fk_format_row *row = fk_detect_format(head);
    return row ? row->format != &fk_folded_format : look_alike(head) && !fk_has_byte(head, '\0');
}

void fk_suggest_format(fk_text head, const fk_format_row *expected, fk_log *log)
{
    const fk_format_row *row = fk_detect_format(head);
    if (row && row->format == &fk_folded_format && row != expected)
        fk_set_error(log, "%s; it looks like folded stacks, which flamegraph reads as they are",
                     log->error);
    else if (row && row != expected)
        fk_set_error(log, "%s; it looks like %s, which stackcollapse-%s reads", log->error,
                     row->format->summary, row->name);
    else if (!row && look_alike(head))
        fk_set_error(log, "%s; it looks like %s", log->error, look_alike(head));
}
