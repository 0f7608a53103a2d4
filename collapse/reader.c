#include "collapse/reader.h"

#include <inttypes.h>
#include <stdarg.h>

/* Declares `message`, and fills it from the calling function's `format` and what follows that. */
#define FORMAT_MESSAGE(message, format)                     \
    char message[sizeof((fk_log *)0)->error];               \
    va_list arguments;                                      \
    va_start(arguments, format);                            \
    vsnprintf(message, sizeof(message), format, arguments); \
    va_end(arguments)

/* A crash, or a log that was rotated, leaves NUL bytes in place of what was written. The lines that
 * have such a hole are emptied, since their two ends do not belong together. */
static void empty_lines_with_holes(fk_reader *reader)
{
    static const char hole[16];
    fk_source *source = &reader->source;
    fk_text rest = source->unread;
    if (!fk_has_byte(rest, '\0'))
        return;
    char *kept = source->block.data;
    for (fk_place place = {source->place.block, 1}; rest.length; place.line++) {
        fk_text line = fk_take(&rest, FK_MIN(fk_find_byte(rest, '\n'), rest.length) + 1);
        if (fk_find_text(line, (fk_text){hole, sizeof hole}) != FK_NOWHERE) {
            fk_skip_lines(reader, place, 1, "it has a hole of NUL bytes");
            reader->has_gap = true;
            line = FK_TEXT("\n");
        }
        memmove(kept, line.data, line.length);
        kept += line.length;
    }
    source->unread.length = (size_t)(kept - source->block.data);
}

bool fk_refill(fk_reader *reader)
{
    if (fk_next_block(&reader->source)) {
        empty_lines_with_holes(reader);
        return true;
    }
    if (reader->source.has_long_line)
        fk_reader_fail(reader, "the line is longer than %d MiB, which is the limit",
                       FK_MAX_LINE_MIB);
    return false;
}

bool fk_next_bytes(fk_reader *reader, size_t pending, fk_text *bytes)
{
    fk_source *source = &reader->source;
    if (pending > FK_MAX_LINE)
        fk_reader_fail(reader, "one value is longer than %d MiB, which is the limit",
                       FK_MAX_LINE_MIB);
    if (fk_has_failed(reader))
        return false;
    fk_feed_read(source, fk_cleared(&source->block), FK_MAX(source->feed->block_size, pending / 2));
    *bytes = fk_buffer_text(&source->block);
    source->is_at_end = !bytes->length;
    return !source->is_at_end;
}

bool fk_read_bytes(fk_reader *reader, fk_buffer *buffer, uint64_t size)
{
    enum { STEP = 1 << 20 };
    while (size) {
        size_t start = buffer->length, wanted = FK_MIN(size, STEP);
        fk_feed_read(&reader->source, buffer, wanted);
        if (buffer->length - start < wanted)
            return false;
        size -= wanted;
    }
    return true;
}

void fk_skip_lines(fk_reader *reader, fk_place first, uint64_t count, const char *cause)
{
    fk_skips *skips = &reader->skips;
    if (count && (!skips->count || fk_place_before(first, skips->first))) {
        skips->first = first;
        skips->cause = cause;
    }
    skips->count += count;
}

void fk_reader_fail(fk_reader *reader, const char *format, ...)
{
    FORMAT_MESSAGE(message, format);
    if (!reader->failed)
        fk_set_error(&reader->log, "%s", reader->stacks.failure ? reader->stacks.failure : message);
    reader->failed = true;
}

void fk_reader_fail_at(fk_reader *reader, uint64_t byte, const char *format, ...)
{
    FORMAT_MESSAGE(message, format);
    fk_reader_fail(reader, "at byte %" PRIu64 ": %s", byte, message);
}

void fk_reader_remark(fk_reader *reader, const char *format, ...)
{
    FORMAT_MESSAGE(message, format);
    pthread_mutex_lock(reader->state_lock);
    fk_warn(&reader->log, "%s: %s", reader->file_name, message);
    pthread_mutex_unlock(reader->state_lock);
}

void fk_diagnose(fk_reader *reader, fk_diagnostic diagnostic, const char *format, ...)
{
    FORMAT_MESSAGE(message, format);
    diagnostic.cause = message;
    diagnostic.file = reader->file_name;
    fk_add_diagnostic(&reader->stacks.profile->diagnostics, diagnostic);
}
