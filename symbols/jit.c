#include "symbols/jit.h"

#include "core/io/cursor.h"
#include "core/io/input.h"
#include "core/map.h"
#include "core/sort.h"
#include "symbols/ranges.h"

#include <sys/stat.h>

typedef struct piece {
    uint64_t time; /* never less than that of the piece before */
    fk_text name;
    uint64_t start;
} piece;

typedef struct unwinding {
    fk_text eh_frame;
    uint64_t offset; /* of that, from the start of its code */
    fk_unwind_table *table;
} unwinding;

struct fk_jit_code {
    FK_ARRAY(piece) pieces;
    fk_ranges ranges; /* their values are the pieces' numbers */
    fk_arena names;

    unsigned machine;
    fk_map unwindings;     /* by the pointer of a piece's name */
    fk_text next_eh_frame; /* for the piece that is loaded next */
};

static void add_piece(fk_jit_code *code, uint64_t start, uint64_t size, piece added)
{
    if (code->pieces.count)
        added.time = FK_MAX(added.time, FK_LAST(code->pieces).time);
    added.start = start;
    fk_ranges_add(&code->ranges, start, start + size, code->pieces.count);
    FK_PUSH(code->pieces, added);
}

/* A recording can name any path, so only regular files are opened. */
static fk_input *open_regular(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode)
               ? fk_input_open(path, NULL, &(fk_log){0})
               : NULL;
}

static fk_jit_code *finish(fk_jit_code *code, fk_input *input, fk_buffer *bytes)
{
    fk_ranges_sort(&code->ranges);
    fk_buffer_free(bytes);
    fk_input_free(input);
    return code;
}

fk_jit_code *fk_read_perf_map(const char *path)
{
    fk_input *input = open_regular(path);
    if (!input)
        return NULL;
    fk_jit_code *code = fk_alloc_zeroed(1, sizeof *code);
    fk_buffer bytes = {0};
    while (fk_input_read(input, &bytes, FK_HEAD_SIZE, &(fk_log){0}) > 0) {
    }
    for (fk_text rest = fk_buffer_text(&bytes); rest.length;) {
        fk_text line = fk_take_line(&rest);
        uint64_t start, size;
        if (fk_parse_hex(fk_take_word(&line), &start) && fk_parse_hex(fk_take_word(&line), &size))
            add_piece(code, start, size, (piece){0, fk_arena_copy(&code->names, fk_trim(line))});
    }
    return finish(code, input, &bytes);
}

bool fk_perf_map_lies_in(const char *path, const fk_mappings *mappings)
{
    fk_jit_code *code = fk_read_perf_map(path);
    bool is_inside = false;
    for (size_t i = 0; code && i < code->pieces.count && !is_inside; i++)
        for (size_t n = 0; n < mappings->count; n++)
            is_inside |= code->pieces.items[i].start >= mappings->items[n].start &&
                         code->pieces.items[i].start < mappings->items[n].end;
    fk_jit_code_free(code);
    return is_inside;
}

/* The data is an .eh_frame and then its header, which is not needed. */
static void take_unwinding(fk_jit_code *code, fk_cursor at)
{
    uint64_t size = fk_take_u64(&at), header_size = fk_take_u64(&at);
    fk_take_u64(&at); /* how much is mapped */
    fk_text eh_frame = fk_take_bytes(&at, size - FK_MIN(header_size, size));
    code->next_eh_frame = at.is_big_endian ? FK_TEXT("") : fk_arena_copy(&code->names, eh_frame);
}

/* `by_index` has the name of each piece of code that has been loaded. */
static void add_record(fk_jit_code *code, fk_map *by_index, uint32_t type, uint64_t time,
                       fk_cursor at)
{
    enum { LOAD, MOVE, UNWINDING = 4, IDS_AND_MAPPED_ADDRESS = 16, ALIGNMENT = 8 };
    if (type == UNWINDING)
        take_unwinding(code, at);
    if (type != LOAD && type != MOVE)
        return;
    fk_take_bytes(&at, IDS_AND_MAPPED_ADDRESS + (type == MOVE ? sizeof(uint64_t) : 0));
    uint64_t start = fk_take_u64(&at), size = fk_take_u64(&at), index = fk_take_u64(&at);
    fk_text *name = FK_MAP_ENTRY(by_index, FK_KEY(index), fk_text);
    if (type == LOAD)
        *name = fk_arena_copy(&code->names, fk_take_until(&at.rest, '\0'));
    if (type == LOAD && code->next_eh_frame.length)
        *FK_MAP_ENTRY(&code->unwindings, FK_KEY(name->data), unwinding) =
            (unwinding){code->next_eh_frame, (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT};
    if (type == LOAD)
        code->next_eh_frame.length = 0;
    if (name->length && !at.has_overrun)
        add_piece(code, start, size, (piece){time, *name});
}

/* Replaces `bytes` with the next `size`. */
static bool read_next(fk_input *input, fk_buffer *bytes, uint64_t size)
{
    return size <= input->size && fk_input_read(input, fk_cleared(bytes), size, &(fk_log){0}) > 0;
}

fk_jit_code *fk_read_jitdump(const char *path)
{
    enum { FILE_START = 12, RECORD_START = 16 };
    fk_input *input = open_regular(path);
    fk_text head = input ? fk_buffer_text(&input->head) : FK_TEXT("");
    fk_cursor at = {head, .is_big_endian = fk_starts_with(head, "JiTD")};
    if (!at.is_big_endian && !fk_starts_with(head, "DTiJ")) {
        fk_input_free(input);
        return NULL;
    }
    fk_jit_code *code = fk_alloc_zeroed(1, sizeof *code);
    fk_buffer bytes = {0};
    fk_map by_index = {0};
    fk_take_bytes(&at, FILE_START - sizeof(uint32_t));
    read_next(input, &bytes, fk_take_u32(&at));
    code->machine = fk_take_u32(&at);
    while (read_next(input, &bytes, RECORD_START)) {
        at.rest = fk_buffer_text(&bytes);
        uint32_t type = fk_take_u32(&at);
        uint64_t size = fk_take_u32(&at), time = fk_take_u64(&at);
        if (!read_next(input, &bytes, size - RECORD_START))
            break;
        add_record(code, &by_index, type, time,
                   (fk_cursor){fk_buffer_text(&bytes), at.is_big_endian});
    }
    fk_map_free(&by_index);
    return finish(code, input, &bytes);
}

void fk_jit_code_free(fk_jit_code *code)
{
    if (!code)
        return;
    for (size_t i = 0; i < fk_map_count(&code->unwindings); i++)
        fk_unwind_table_close(FK_MAP_AT(&code->unwindings, i, unwinding)->table);
    fk_map_free(&code->unwindings);
    free(code->pieces.items);
    fk_ranges_free(&code->ranges);
    fk_arena_free(&code->names);
    free(code);
}

fk_jit_place fk_jit_place_at(const fk_jit_code *code, uint64_t address, uint64_t time)
{
    size_t known = fk_count_up_to(code->pieces.items, code->pieces.count, sizeof(piece), time);
    const fk_range *found = fk_ranges_find_below(&code->ranges, address, known);
    if (!found)
        return (fk_jit_place){FK_TEXT("")};
    const piece *in = &code->pieces.items[found->value];
    bool has_rules = FK_MAP_FIND(&code->unwindings, FK_KEY(in->name.data), unwinding) != NULL;
    return (fk_jit_place){in->name, has_rules ? address - in->start : 0};
}

const fk_unwind_rule *fk_jit_unwind_rule(fk_jit_code *code, fk_jit_place place)
{
    unwinding *rules = FK_MAP_FIND(&code->unwindings, FK_KEY(place.name.data), unwinding);
    if (rules && !rules->table)
        rules->table = fk_unwind_table_of_eh_frame(rules->eh_frame, rules->offset, code->machine);
    return rules && rules->table ? fk_unwind_rule_at(rules->table, place.offset) : NULL;
}
