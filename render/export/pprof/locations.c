#include "render/export/pprof/locations.h"

#include "names/demangle.h"

pprof_locations fk_pprof_locations_start(const fk_profile *profile, pprof_stream *stream)
{
    return (pprof_locations){profile, stream,
                             .location_at =
                                 fk_alloc_zeroed(profile->tree.nodes.count, sizeof(uint32_t))};
}

/* Gives the id of `message`, which it empties. A new one is appended to `out`. */
static uint32_t add_entry(fk_map *table, fk_buffer *out, unsigned field, fk_buffer *message)
{
    uint32_t *id = FK_MAP_ENTRY(table, fk_buffer_text(message), uint32_t);
    if (!*id) {
        *id = (uint32_t)fk_map_count(table);
        fk_pprof_put_number(message, PPROF_ID, *id);
        fk_pprof_put_message(out, field, message);
    }
    message->length = 0;
    return *id;
}

/* Rust's linker names add only a hash to the name, and would be a third of the file. */
static fk_text telling_linker_name(pprof_locations *self, const fk_function *function)
{
    bool is_same = function->linker_name.length &&
                   fk_put_demangled(&self->entry, function->linker_name) &&
                   fk_equal(fk_buffer_text(&self->entry), function->name);
    self->entry.length = 0;
    return is_same ? FK_TEXT("") : function->linker_name;
}

static uint32_t function_id(pprof_locations *self, const fk_function *function)
{
    uint32_t *id = FK_MAP_ENTRY(&self->known_functions, FK_KEY(*function), uint32_t);
    if (*id)
        return *id;
    fk_text linker_name = telling_linker_name(self, function);
    fk_pprof_put_string(self->stream, &self->entry, FUNCTION_NAME, function->name);
    fk_pprof_put_string(self->stream, &self->entry, FUNCTION_SYSTEM_NAME, linker_name);
    fk_pprof_put_string(self->stream, &self->entry, FUNCTION_FILE, function->file);
    fk_pprof_put_number(&self->entry, FUNCTION_START_LINE, function->first_line);
    fk_pprof_put_number(&self->entry, FUNCTION_START_COLUMN, function->first_column);
    return *id = add_entry(&self->functions, &self->stream->fields, PROFILE_FUNCTION, &self->entry);
}

/* Addresses are offsets into the module's file, so each mapping starts at 0. The highest limit
 * would say that they are the file's own addresses. */
static uint32_t mapping_id(pprof_locations *self, const fk_location *at)
{
    if (!at->module.length)
        return 0;
    fk_pprof_put_number(&self->entry, MAPPING_LIMIT, INT64_MAX);
    fk_pprof_put_string(self->stream, &self->entry, MAPPING_FILE, at->module);
    fk_pprof_put_string(self->stream, &self->entry, MAPPING_BUILD_ID, at->build_id);
    fk_pprof_put_number(&self->entry, MAPPING_HAS_FUNCTIONS, true);
    bool is_library =
        fk_starts_with(at->module, "[") || fk_contains(fk_base_name(at->module), ".so");
    return add_entry(&self->mappings, is_library ? &self->libraries : &self->stream->fields,
                     PROFILE_MAPPING, &self->entry);
}

static const fk_node *node_at(const pprof_locations *self, fk_node_id node)
{
    return fk_tree_node(&self->profile->tree, node);
}

static unsigned mark_at(const pprof_locations *self, fk_node_id node)
{
    fk_text text = fk_node_text(self->profile, node);
    return fk_drop_mark(&text);
}

/* pprof has an inlined call as one more line of its caller's location. */
static bool joins_caller(const pprof_locations *self, fk_node_id node)
{
    const fk_profile *profile = self->profile;
    fk_name frame = node_at(self, node)->name;
    fk_node_id parent = node_at(self, node)->parent;
    if (parent == FK_ROOT ||
        !((fk_locations_kinds(&profile->locations, frame) | mark_at(self, node)) & FK_INLINED))
        return false;
    fk_location call = fk_frame_location(profile, frame);
    fk_location caller = fk_frame_location(profile, node_at(self, parent)->name);
    return !(caller.kinds & FK_LABEL) && call.address == caller.address &&
           fk_equal(call.module, caller.module) && fk_equal(call.build_id, caller.build_id);
}

static uint32_t location_id(pprof_locations *self, fk_node_id node)
{
    fk_location at;
    for (bool has_more = true; has_more; node = node_at(self, node)->parent) {
        has_more = joins_caller(self, node);
        at = fk_frame_location(self->profile, node_at(self, node)->name);
        fk_pprof_put_number(&self->line, LINE_FUNCTION, function_id(self, &at.function));
        fk_pprof_put_number(&self->line, LINE_NUMBER, at.line);
        fk_pprof_put_number(&self->line, LINE_KINDS, at.kinds ^ (has_more ? FK_INLINED : 0));
        fk_pprof_put_number(&self->line, LINE_MARK,
                            mark_at(self, node) ^ (has_more ? FK_INLINED : 0));
        fk_pprof_put_message(&self->location, LOCATION_LINE, &self->line);
    }
    fk_pprof_put_number(&self->location, LOCATION_MAPPING, mapping_id(self, &at));
    fk_pprof_put_number(&self->location, LOCATION_ADDRESS, at.address);
    return add_entry(&self->locations, &self->stream->fields, PROFILE_LOCATION, &self->location);
}

void fk_pprof_put_stack(pprof_locations *self, fk_buffer *ids, const fk_walk *walk, size_t skipped)
{
    bool ends_location = true;
    for (size_t depth = walk->path.count; depth-- > skipped;) {
        fk_node_id node = walk->path.items[depth];
        if (ends_location && !self->location_at[node])
            self->location_at[node] = location_id(self, node);
        if (ends_location)
            fk_put_varint(ids, self->location_at[node]);
        ends_location = !joins_caller(self, node);
    }
}

void fk_pprof_locations_finish(pprof_locations *self)
{
    fk_put(&self->stream->fields, fk_buffer_text(&self->libraries));
    fk_map_free(&self->functions);
    fk_map_free(&self->known_functions);
    fk_map_free(&self->mappings);
    fk_map_free(&self->locations);
    free(self->location_at);
    fk_buffer_free(&self->libraries);
    fk_buffer_free(&self->location);
    fk_buffer_free(&self->line);
    fk_buffer_free(&self->entry);
}
