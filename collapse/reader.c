/* The stack-building half of a reader. The half that supplies input is in feed.c. */
#include "collapse/reader.h"

#include <stdarg.h>

typedef struct fk_deferred_name {
    uint32_t start, length, hash;
} deferred_name;

/* Deferred name N is known by FIRST_STAND_IN + N, which no table's numbers reach. */
enum { MAX_DEFERRED = 256, MAX_DEFERRED_LENGTH = 4096 };
#define FIRST_STAND_IN (FK_NO_NAME - MAX_DEFERRED)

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
    if (reader->failed)
        return;
    reader->failed = true;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->log.error, sizeof reader->log.error, format, arguments);
    va_end(arguments);
}

static bool is_fit_name(fk_text text)
{
    return !fk_has_byte(text, ';') && !fk_has_byte(text, '\n');
}

fk_name fk_frame_name(fk_reader *reader, fk_text text)
{
    if (is_fit_name(text))
        return fk_intern(&reader->profile->names, text);

    char *safe = fk_copy_string(text);
    for (size_t i = 0; i < text.length; i++) {
        if (safe[i] == ';')
            safe[i] = ':';
        else if (safe[i] == '\n')
            safe[i] = ' ';
    }
    fk_name name = fk_intern(&reader->profile->names, (fk_text){safe, text.length});
    free(safe);
    return name;
}

void fk_push_frame(fk_reader *reader, fk_text text)
{
    if (!reader->defers_names || reader->deferred.count == MAX_DEFERRED ||
        text.length > MAX_DEFERRED_LENGTH || !is_fit_name(text)) {
        fk_push_name(reader, fk_frame_name(reader, text));
        return;
    }
    fk_push_name(reader, FIRST_STAND_IN + (fk_name)reader->deferred.count);
    FK_PUSH(reader->deferred,
            (deferred_name){(uint32_t)reader->deferred_texts.length, (uint32_t)text.length,
                            fk_intern_soon(&reader->profile->names, text)});
    fk_put(&reader->deferred_texts, text);
}

static void name_deferred_frames(fk_reader *reader)
{
    for (fk_name *frame = reader->frames.items; frame < reader->frames.items + reader->frames.count;
         frame++) {
        if (*frame < FIRST_STAND_IN)
            continue;
        deferred_name name = reader->deferred.items[*frame - FIRST_STAND_IN];
        fk_text text =
            fk_head(fk_tail(fk_buffer_text(&reader->deferred_texts), name.start), name.length);
        *frame = fk_intern_now(&reader->profile->names, text, name.hash);
    }
    reader->deferred.count = reader->deferred_texts.length = 0;
}

bool fk_check_depth(fk_reader *reader, size_t depth)
{
    if (depth > FK_MAX_DEPTH)
        fk_reader_fail(reader, "a stack has more than 100,000 frames, which is the limit");
    return depth <= FK_MAX_DEPTH;
}

void fk_add_at(fk_reader *reader, fk_node_id node, fk_count count)
{
    reader->records++;
    if (!fk_profile_add(reader->profile, node, count, 0))
        fk_reader_fail(reader, FK_TOTAL_TOO_LARGE);
}

void fk_push_unescaped(fk_reader *reader, fk_text text)
{
    for (size_t at; reader->compat && (at = fk_find_last_byte(text, ';')) != FK_NOWHERE;
         text.length = at)
        fk_push_frame(reader, fk_tail(text, at + 1));
    fk_push_frame(reader, text);
}

fk_node_id fk_take_frames(fk_reader *reader, fk_node_id base)
{
    if (reader->deferred.count)
        name_deferred_frames(reader);
    for (size_t i = reader->frames.count; i-- > 0;)
        base = fk_tree_child(&reader->profile->tree, base, reader->frames.items[i]);
    reader->frames.count = 0;
    return base;
}

void fk_add_stack(fk_reader *reader, fk_count count)
{
    fk_add_at(reader, fk_take_frames(reader, FK_ROOT), count);
}
