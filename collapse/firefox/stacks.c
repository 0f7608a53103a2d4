#include "collapse/firefox/stacks.h"

/* What a row of the frame table stands for, innermost first, among `names`. */
typedef struct ff_named_frame {
    size_t first;
    uint32_t count;
    bool is_named;
} named_frame;

static const ff_table *table_of(const ff_stacks *self, ff_table_id id)
{
    return self->own->tables[id].columns ? &self->own->tables[id] : &self->shared->tables[id];
}

/* The cell as an index into something that has `count` items, or FK_NOWHERE if it is null. */
static size_t index_at(const ff_stacks *self, const ff_table *table, ff_column_id column,
                       size_t row, size_t count, const char *what)
{
    size_t index = fk_firefox_index(table, column, row);
    if (index < count || index == FK_NOWHERE)
        return index;
    fk_json_fail_at(self->json, table->byte, "row %zu wants %s %zu, but there are %zu", row, what,
                    index, count);
    return FK_NOWHERE;
}

static size_t row_at(const ff_stacks *self, ff_table_id from, ff_column_id column, size_t row,
                     ff_table_id to, const char *what)
{
    return index_at(self, table_of(self, from), column, row, table_of(self, to)->rows, what);
}

static fk_text string_at(const ff_stacks *self, ff_table_id table, ff_column_id column, size_t row)
{
    const ff_scope *scope = self->own->strings.count ? self->own : self->shared;
    size_t index =
        index_at(self, table_of(self, table), column, row, scope->strings.count, "string");
    return index == FK_NOWHERE ? FK_TEXT("") : scope->strings.items[index];
}

/* The frame has it from version 70 on, and its function's resource before. NULL if neither does. */
static const ff_library *library_of(const ff_stacks *self, size_t frame, size_t function)
{
    const ff_scope *scope = self->own->libraries.count ? self->own : self->shared;
    const ff_table *table = table_of(self, FF_FRAMES);
    size_t row = frame;
    if (!fk_firefox_has(table, FF_LIBRARY)) {
        table = table_of(self, FF_RESOURCES);
        row = fk_firefox_index(table_of(self, FF_FUNCTIONS), FF_RESOURCE, function);
    }
    size_t index = index_at(self, table, FF_LIBRARY, row, scope->libraries.count, "library");
    return index == FK_NOWHERE ? NULL : &scope->libraries.items[index];
}

static fk_text path_of(const ff_library *library)
{
    return library->path.length ? library->path : library->name;
}

/* Older files have no build id, only its first 16 bytes in the order of a GUID. */
static bool fits_debug_id(fk_text build_id, fk_text debug_id)
{
    static const size_t order[] = {3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15};
    if (!build_id.length || debug_id.length < 2 * FK_COUNT_OF(order))
        return true;
    for (size_t i = 0; i < FK_COUNT_OF(order); i++) {
        unsigned byte = order[i] < build_id.length ? (unsigned char)build_id.data[order[i]] : 0;
        if (byte !=
            (fk_hex_value(debug_id.data[2 * i]) << 4 | fk_hex_value(debug_id.data[2 * i + 1])))
            return false;
    }
    return true;
}

static void push_address(ff_stacks *self, const ff_library *library, uint64_t address)
{
    if (fk_firefox_push_saved(self->sidecar, self->namer->reader, library, address))
        return;
    fk_module *module = fk_namer_module(self->namer, path_of(library), library->code_id);
    if (!library->code_id.length && fk_module_open(module) &&
        !fits_debug_id(fk_elf_build_id(module->elf), library->debug_id))
        fk_module_reject(module, "its build id differs");
    fk_push_address(self->namer, module, FK_FROM_BASE, address);
}

static bool is_address(fk_text name, uint64_t *address)
{
    return fk_starts_with(name, "0x") && fk_parse_hex(name, address);
}

static uint32_t line_at(const ff_table *table, ff_column_id column, size_t row)
{
    size_t line = fk_firefox_index(table, column, row);
    return line <= INT32_MAX ? (uint32_t)line : 0;
}

static void push_processed_frame(ff_stacks *self, size_t frame)
{
    const ff_table *frames = table_of(self, FF_FRAMES);
    size_t function = row_at(self, FF_FRAMES, FF_FUNCTION, frame, FF_FUNCTIONS, "function");
    fk_text name = string_at(self, FF_FUNCTIONS, FF_NAME, function);
    const ff_library *library = library_of(self, frame, function);
    uint64_t address;
    if (library && path_of(library).length && is_address(name, &address)) {
        size_t exact = fk_firefox_index(frames, FF_ADDRESS, frame);
        push_address(self, library, exact == FK_NOWHERE ? address : exact);
        return;
    }
    const ff_table *functions = table_of(self, FF_FUNCTIONS);
    size_t source = fk_firefox_index(functions, FF_SOURCE, function);
    fk_text file = source == FK_NOWHERE ? string_at(self, FF_FUNCTIONS, FF_FILE, function)
                                        : string_at(self, FF_SOURCES, FF_SOURCE_FILE, source);
    fk_push_function(
        self->namer->reader,
        (fk_location){
            {name, .file = file, .first_line = line_at(functions, FF_FIRST_LINE, function)},
            line_at(frames, FF_LINE, frame),
            fk_firefox_cell(frames, FF_INLINE_DEPTH, frame) > 0 ? FK_INLINED : 0,
            library ? path_of(library) : FK_TEXT("")});
}

static const ff_library *library_at(const ff_scope *scope, uint64_t address)
{
    size_t low = 0, high = scope->libraries.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (scope->libraries.items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const ff_library *library = low ? &scope->libraries.items[low - 1] : NULL;
    return library && address < library->end && path_of(library).length ? library : NULL;
}

/* "f (app.js:3:9)[12]" ends in the number of its source, which differs from run to run. */
static fk_text without_source(fk_text location)
{
    fk_text rest = location;
    bool has_source = fk_drop_suffix(&rest, "]") && fk_drop_while(&rest, fk_is_digit).length &&
                      fk_drop_suffix(&rest, "[") &&
                      (fk_ends_with(rest, ")") || fk_contains(rest, "://"));
    return has_source ? rest : location;
}

/* A caller's address is the one after its call, and a leaf's that of the instruction itself. */
static void push_raw_frame(ff_stacks *self, size_t frame, bool is_leaf)
{
    fk_text location = string_at(self, FF_FRAMES, FF_LOCATION, frame);
    uint64_t address;
    const ff_library *library =
        is_address(location, &address) ? library_at(self->shared, address) : NULL;
    if (library)
        push_address(self, library, address - library->start + library->offset - !is_leaf);
    else
        fk_push_function(self->namer->reader, (fk_location){{without_source(location)}});
}

/* In the raw format, each frame and each stack is there twice: as a caller, and then as a leaf. */
static bool is_raw(const ff_stacks *self)
{
    return fk_firefox_has(table_of(self, FF_FRAMES), FF_LOCATION);
}

static void push_frames(void *context, uint32_t frame)
{
    ff_stacks *self = context;
    fk_builder *builder = self->calls.builder;
    named_frame *known = &self->frames[frame];
    if (known->is_named) {
        for (size_t i = 0; i < known->count; i++)
            fk_push_name(builder, self->names.items[known->first + i]);
        return;
    }
    size_t count = table_of(self, FF_FRAMES)->rows;
    if (is_raw(self))
        push_raw_frame(self, frame % count, frame >= count);
    else
        push_processed_frame(self, frame);
    *known = (named_frame){self->names.count, (uint32_t)builder->frames.count, true};
    for (size_t i = 0; i < known->count; i++)
        FK_PUSH(self->names, builder->frames.items[i]);
}

static uint32_t caller_of(const ff_stacks *self, const ff_table *stacks, size_t row)
{
    if (fk_firefox_has(stacks, FF_PREFIX)) /* FK_NOWHERE becomes FK_NO_CALL */
        return (uint32_t)index_at(self, stacks, FF_PREFIX, row, stacks->rows, "stack");
    size_t offset = fk_firefox_index(stacks, FF_PREFIX_OFFSET, row);
    if (offset > row)
        fk_json_fail_at(self->json, stacks->byte, "stack %zu has no usable prefix", row);
    return offset && offset <= row ? (uint32_t)(row - offset) : FK_NO_CALL;
}

void fk_firefox_stacks_start(ff_stacks *self)
{
    const ff_table *stacks = table_of(self, FF_STACKS), *frames = table_of(self, FF_FRAMES);
    self->calls = (fk_call_table){&self->namer->reader->stacks, self->json, push_frames, self};
    self->frames = fk_alloc_zeroed(frames->rows << is_raw(self), sizeof *self->frames);
    if (frames->rows && !fk_firefox_has(frames, FF_FUNCTION) &&
        !fk_firefox_has(frames, FF_LOCATION))
        fk_json_fail_at(self->json, frames->byte, "the frames have no functions");
    for (size_t row = 0; row < stacks->rows && !self->json->status; row++) {
        size_t frame = row_at(self, FF_STACKS, FF_FRAME, row, FF_FRAMES, "frame");
        if (frame == FK_NOWHERE)
            fk_json_fail_at(self->json, stacks->byte, "stack %zu has no frame", row);
        fk_add_call(&self->calls, (uint32_t)frame, caller_of(self, stacks, row), stacks->byte);
    }
    for (size_t row = 0; is_raw(self) && row < stacks->rows && !self->json->status; row++) {
        fk_call_row call = self->calls.rows.items[row];
        fk_add_call(&self->calls, call.frame + (uint32_t)frames->rows, call.caller, call.byte);
    }
}

void fk_firefox_stacks_free(ff_stacks *self)
{
    fk_call_table_free(&self->calls);
    free(self->frames);
    free(self->names.items);
}

fk_node_id fk_firefox_node(ff_stacks *self, const ff_table *samples, size_t row)
{
    size_t count = self->calls.rows.count >> is_raw(self);
    size_t stack = index_at(self, samples, FF_STACK, row, count, "stack");
    if (is_raw(self) && stack != FK_NOWHERE)
        stack += count;
    return fk_call_node(&self->calls, (uint32_t)stack);
}
