#include "collapse/pprof/stacks.h"

#include "collapse/addresses.h"
#include "collapse/pprof/drop.h"

#include <inttypes.h>

/* Its frames, innermost first, among `names`. */
typedef struct location {
    uint32_t first;
    fk_name innermost; /* the first of them, which for most is the only one */
    uint32_t count;
    uint32_t dropped; /* the frames up to the outermost that drop_frames matches */
    bool is_named;
} location;

struct pprof_stacks {
    const pprof_file *file;
    fk_builder *builder;
    pprof_filter filter;
    location *locations; /* in the order of the file's table */
    fk_frames names;
    fk_map verdicts; /* of the filter, by name */
    fk_namer namer;
};

pprof_stacks *fk_pprof_stacks_new(const pprof_file *file)
{
    pprof_stacks *self = fk_alloc(1, sizeof *self);
    *self = (pprof_stacks){file, &file->reader->stacks, fk_pprof_filter(file),
                           fk_alloc_zeroed(file->locations.messages.count, sizeof(location)),
                           .namer = {file->reader}};
    /* Our recordings may have waits. A picture of those groups threads by their own code. */
    if (fk_pprof_is_ours(file) && fk_wants_detail(self->builder, FK_DETAIL_LINES))
        self->builder->detail |= FK_DETAIL_MODULES;
    return self;
}

void fk_pprof_stacks_free(pprof_stacks *self)
{
    fk_pprof_filter_finish(&self->filter, self->file);
    free(self->locations);
    fk_map_free(&self->verdicts);
    fk_namer_finish(&self->namer);
    free(self->names.items);
    free(self);
}

static bool is_dropped(pprof_stacks *self, fk_name name)
{
    if (!fk_has_patterns(&self->filter.drop))
        return false;
    size_t known = fk_map_count(&self->verdicts);
    bool *verdict = FK_MAP_ENTRY(&self->verdicts, FK_KEY(name), bool);
    if (fk_map_count(&self->verdicts) > known)
        *verdict = fk_pprof_drops(&self->filter,
                                  fk_without_mark(fk_frame_text(self->builder->profile, name)));
    return *verdict;
}

/* Moves the frames that were pushed from number `first` on to the location. */
static void take_pushed(pprof_stacks *self, location *place, size_t first)
{
    fk_frames *frames = &self->builder->frames;
    for (size_t i = first; i < frames->count; i++) {
        fk_name name = frames->items[i];
        FK_PUSH(self->names, name);
        place->innermost = place->count++ ? place->innermost : name;
        if (is_dropped(self, name))
            place->dropped = place->count;
    }
    frames->count = first;
}

/* Our own names were spelt when they were saved. */
static void push_saved(pprof_stacks *self, const fk_location *at, unsigned mark)
{
    const fk_address_options *options = self->file->reader->state;
    if (options->drops_inlines && (at->kinds | mark) & FK_INLINED)
        return;
    fk_buffer *text = fk_cleared(&self->file->reader->scratch);
    fk_put(text, at->function.name);
    fk_put_mark(text, mark);
    fk_push_name(self->builder, fk_spelt_frame(self->builder, fk_buffer_text(text), at));
}

/* `at` has what the location's lines share. */
static void push_line(pprof_stacks *self, fk_text message, fk_location at, bool is_inlined)
{
    const pprof_file *file = self->file;
    pprof_record line = fk_pprof_record(file, message);
    pprof_record function =
        fk_pprof_entry(file, &file->functions, "function", &line, LINE_FUNCTION);
    at.function = (fk_function){fk_pprof_string(file, &function, FUNCTION_NAME),
                                fk_pprof_string(file, &function, FUNCTION_SYSTEM_NAME),
                                fk_pprof_string(file, &function, FUNCTION_FILE),
                                (uint32_t)function.of[FUNCTION_START_LINE],
                                (uint32_t)function.of[FUNCTION_START_COLUMN]};
    at.line = (uint32_t)line.of[LINE_NUMBER];
    at.kinds = is_inlined ? FK_INLINED : 0;
    if (fk_pprof_is_ours(file)) {
        at.kinds ^= (unsigned)line.of[LINE_KINDS] & (FK_ALL_MARKS | FK_LABEL);
        push_saved(self, &at, (unsigned)line.of[LINE_MARK] ^ (is_inlined ? FK_INLINED : 0));
        return;
    }
    at.function.name = at.function.name.length ? at.function.name : at.function.linker_name;
    fk_push_function(file->reader, at);
}

/* That is how pprof reads a mapping that says nothing, as jemalloc_pprof's do. */
static bool has_elf_addresses(const pprof_record *mapping)
{
    const uint64_t *of = mapping->of;
    return !of[MAPPING_START] && !of[MAPPING_OFFSET] &&
           (!of[MAPPING_LIMIT] || of[MAPPING_LIMIT] == UINT64_MAX);
}

static void push_address(pprof_stacks *self, const fk_location *at, const pprof_record *mapping)
{
    if (!at->module.length) {
        fk_buffer *name = fk_cleared(&self->file->reader->scratch);
        fk_put_format(name, "0x%" PRIx64, at->address);
        fk_push_frame(self->builder, fk_buffer_text(name));
        return;
    }
    fk_module *module = fk_namer_module(&self->namer, at->module, at->build_id);
    module->is_program |= mapping->message.data == self->file->mappings.messages.items[0].data;
    fk_push_address(&self->namer, module,
                    has_elf_addresses(mapping) ? FK_ELF_ADDRESS : FK_FILE_OFFSET, at->address);
}

static void name_location(pprof_stacks *self, location *place, fk_text message)
{
    const pprof_file *file = self->file;
    pprof_record entry = fk_pprof_record(file, message), mapping = {message};
    /* Some writers point at a mapping and write none, which pprof lets pass. */
    if (fk_find_id(&file->mappings.ids, entry.of[LOCATION_MAPPING]) != FK_NOWHERE)
        mapping = fk_pprof_entry(file, &file->mappings, "mapping", &entry, LOCATION_MAPPING);
    fk_location at = {.module = fk_pprof_string(file, &mapping, MAPPING_FILE),
                      .build_id = fk_pprof_string(file, &mapping, MAPPING_BUILD_ID),
                      .address = entry.of[LOCATION_ADDRESS]};
    if (at.module.length)
        at.address += mapping.of[MAPPING_OFFSET] - mapping.of[MAPPING_START];
    fk_text line = {0};

    size_t first = self->builder->frames.count;
    for (pprof_field field; fk_pprof_take_field(file, &message, &field);) {
        if (field.number != LOCATION_LINE)
            continue;
        if (line.data) /* all but the last are inlined */
            push_line(self, line, at, true);
        line = field.bytes;
    }
    if (line.data)
        push_line(self, line, at, false);
    else
        push_address(self, &at, &mapping);
    place->is_named = true;
    place->first = (uint32_t)self->names.count;
    take_pushed(self, place, first);
}

/* NULL if the reader fails. */
static const location *location_of(pprof_stacks *self, fk_text sample, uint64_t id)
{
    const pprof_table *table = &self->file->locations;
    size_t number = fk_find_id(&table->ids, id);
    if (number != FK_NOWHERE && self->locations[number].is_named)
        return &self->locations[number];
    if (number == FK_NOWHERE)
        PPROF_FAIL(self->file, sample,
                   "there is no location %" PRIu64 "; the file may be cut short", id);
    else
        name_location(self, &self->locations[number], table->messages.items[number]);
    return fk_has_failed(self->file->reader) ? NULL : &self->locations[number];
}

void fk_pprof_push_stack(pprof_stacks *self, fk_text sample, const uint64_t *ids, size_t count)
{
    /* The stack is cut at the outermost dropped frame. As in pprof, those that it starts with are
     * kept, so that something is left. */
    fk_frames *frames = &self->builder->frames;
    size_t cut = 0, pending_cut = 0;
    for (size_t i = 0; i < count; i++) {
        const location *place = location_of(self, sample, ids[i]);
        if (!place)
            return;
        if (place->count == 1 && !place->dropped) {
            fk_push_name(self->builder, place->innermost);
            cut = pending_cut;
            continue;
        }
        if (place->dropped)
            pending_cut = frames->count + place->dropped;
        if (place->dropped < place->count)
            cut = pending_cut;
        for (size_t n = 0; n < place->count; n++)
            fk_push_name(self->builder, self->names.items[place->first + n]);
    }
    if (cut && !fk_has_failed(self->file->reader)) {
        frames->count -= cut;
        memmove(frames->items, frames->items + cut, frames->count * sizeof *frames->items);
    }
}
