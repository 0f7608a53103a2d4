/* From a dump's addresses to named stacks. */
#include "collapse/jemalloc/jemalloc.h"
#include "names/allocator.h"

#include <math.h>

/* The functions at one address, innermost first, among the namer's. */
typedef struct span {
    size_t first, count;
} span;

typedef struct namer {
    fk_reader *reader;
    je_dump *dump;
    fk_map spans; /* by address */
    FK_ARRAY(fk_location) functions;
} namer;

/* jeprof joins names with "--" and does not escape operator--, which only `compat`
 * stumbles over. */
static fk_text drop_last_name(fk_text *names, bool compat)
{
    size_t last = FK_NOWHERE;
    for (size_t at = 0, skip; (skip = fk_find(fk_tail(*names, at), "--")) != FK_NOWHERE; at += 2) {
        at += skip;
        if (compat || !fk_ends_with(fk_head(*names, at), "operator"))
            last = at;
    }
    fk_text name = fk_tail(*names, last == FK_NOWHERE ? 0 : last + 2);
    names->length = last == FK_NOWHERE ? 0 : last;
    return name;
}

static void add_given_functions(namer *self, uint64_t address)
{
    const fk_text *given = FK_MAP_FIND(&self->dump->symbols, FK_KEY(address), fk_text);
    fk_text names = given ? *given : FK_TEXT("");
    if (!self->reader->compat && (fk_starts_with(names, "0x") || fk_is(names, "??")))
        return;
    for (size_t count = 1; names.length && fk_check_depth(&self->reader->stacks, count); count++) {
        fk_text name = drop_last_name(&names, self->reader->compat);
        FK_PUSH(self->functions,
                (fk_location){{name},
                              .kinds = names.length ? FK_INLINED : 0,
                              .module = fk_jemalloc_module_at(&self->dump->map, address)});
    }
}

static void add_found_functions(namer *self, uint64_t address)
{
    fk_arena *arena = &self->dump->arena;
    const fk_module *module = fk_jemalloc_symbolize(&self->dump->map, address);
    const fk_place_in_code *place = &self->dump->map.place;
    for (size_t i = 0; module && i < FK_MAX(place->calls.count, 1); i++) {
        fk_location at = fk_call_location(module, place, i);
        fk_put_function(fk_cleared(&self->reader->scratch), place, i);
        at.function.name = fk_arena_copy(arena, fk_buffer_text(&self->reader->scratch));
        at.function.linker_name = fk_arena_copy(arena, at.function.linker_name);
        at.function.file = fk_arena_copy(arena, at.function.file);
        FK_PUSH(self->functions, at);
    }
}

/* An address without a name has one function, whose name is empty. */
static span functions_at(namer *self, uint64_t address)
{
    span *known = FK_MAP_ENTRY(&self->spans, FK_KEY(address), span);
    if (known->count)
        return *known;

    size_t first = self->functions.count;
    (self->dump->is_symbolized ? add_given_functions : add_found_functions)(self, address);
    if (self->functions.count == first)
        FK_PUSH(self->functions,
                (fk_location){{FK_TEXT("")},
                              .module = fk_jemalloc_module_at(&self->dump->map, address),
                              .address = address});
    return *known = (span){first, self->functions.count - first};
}

static bool is_in_libjemalloc(const namer *self, uint64_t address)
{
    return fk_starts_with(fk_base_name(fk_jemalloc_module_at(&self->dump->map, address)),
                          "libjemalloc");
}

/* How many of the addresses, from the leaf, jeprof drops as the allocator's. */
static size_t allocator_depth(namer *self, const uint64_t *addresses, size_t count)
{
    for (; count; count--) {
        span at = functions_at(self, addresses[count - 1]);
        if (fk_is_allocator_entry(self->functions.items[at.first + at.count - 1].function.name))
            break;
    }
    return count;
}

static void push_frames(namer *self, fk_text address_bytes)
{
    fk_reader *reader = self->reader;
    bool keeps_allocator = reader->compat && self->dump->is_symbolized;
    for (uint64_t address; address_bytes.length;) {
        memcpy(&address, fk_take(&address_bytes, sizeof address).data, sizeof address);
        if (!keeps_allocator && !reader->stacks.frames.count && is_in_libjemalloc(self, address))
            continue;
        span at = functions_at(self, address);
        for (const fk_location *next = self->functions.items + at.first; at.count--; next++) {
            if (!reader->compat && fk_is_allocator(next->function.name))
                reader->stacks.frames.count = 0;
            else
                fk_push_location(&reader->stacks, next);
        }
    }
}

static bool has_wanted_cost(const je_dump *dump, const je_record *record)
{
    for (je_cost cost = 0; cost < JE_COST_COUNT; cost++)
        if (dump->metrics[cost] != FK_NOWHERE && record->costs[cost] != 0)
            return true;
    return false;
}

/* Adds `record` to the one in `groups` whose key is its thread and its addresses, less the
 * allocator's. */
static void add_to_group(namer *self, fk_map *groups, const je_record *record)
{
    const uint64_t *addresses =
        record->count ? self->dump->addresses.items + record->first : &(uint64_t){0};
    size_t dropped = allocator_depth(self, addresses, record->count);
    fk_buffer *key = fk_cleared(&self->reader->scratch);
    fk_put(key, FK_KEY(record->thread));
    fk_put(key, (fk_text){(const char *)(addresses + dropped),
                          (record->count - dropped) * sizeof *addresses});
    je_record *group = FK_MAP_ENTRY(groups, fk_buffer_text(key), je_record);
    group->thread = record->thread;
    for (je_cost cost = 0; cost < JE_COST_COUNT; cost++)
        group->costs[cost] += record->costs[cost];
}

/* A dump has records for each thread and for all together, and each is scaled up on its own. Where
 * both were read, the total is that of all together, and the threads take their parts from it. */
static double take_from_all(const fk_map *groups, fk_buffer *key, je_cost cost, double amount)
{
    memset(key->data, 0, sizeof(const fk_thread *));
    je_record *all = FK_MAP_FIND(groups, fk_buffer_text(key), je_record);
    if (!all)
        return amount;
    amount = fmin(floor(amount), floor(all->costs[cost]));
    all->costs[cost] -= amount;
    return amount;
}

static void add_group(namer *self, const fk_map *groups, size_t number)
{
    fk_builder *stacks = &self->reader->stacks;
    const je_record *group = FK_MAP_AT(groups, number, je_record);
    push_frames(self, fk_tail(fk_map_key(groups, number), sizeof group->thread));
    fk_node_id node = fk_take_frames(stacks, FK_ROOT);
    stacks->thread = group->thread;

    fk_buffer *key = fk_cleared(&self->reader->scratch);
    fk_put(key, fk_map_key(groups, number));
    for (je_cost cost = 0; cost < JE_COST_COUNT; cost++) {
        double amount = group->thread ? take_from_all(groups, key, cost, group->costs[cost])
                                      : group->costs[cost];
        if (self->dump->metrics[cost] == FK_NOWHERE || amount == 0)
            continue;
        stacks->metric = self->dump->metrics[cost];
        fk_add_count(stacks, node, amount < 0x1p63 ? fk_whole((uint64_t)amount) : FK_COUNT_MAX + 1);
    }
}

void fk_jemalloc_add_stacks(fk_reader *reader, je_dump *dump)
{
    /* Records are added up before their fractions are cut off, in the groups that jeprof makes. */
    namer self = {.reader = reader, .dump = dump};
    fk_map groups = {0};
    for (size_t i = 0; i < dump->records.count && !fk_has_failed(reader); i++)
        if (has_wanted_cost(dump, &dump->records.items[i]))
            add_to_group(&self, &groups, &dump->records.items[i]);
    for (int has_thread = true; has_thread >= 0; has_thread--)
        for (size_t i = 0; i < fk_map_count(&groups) && !fk_has_failed(reader); i++)
            if ((FK_MAP_AT(&groups, i, je_record)->thread != NULL) == has_thread)
                add_group(&self, &groups, i);

    if (!fk_has_failed(reader))
        fk_jemalloc_report_modules(&dump->map);
    fk_map_free(&groups);
    fk_map_free(&self.spans);
    free(self.functions.items);
}
