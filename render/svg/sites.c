#include "render/svg/sites.h"

#include "core/hash.h"
#include "core/io/packing.h"
#include "core/map.h"
#include "profile/functions.h"

/* A site's key. The hash comes first, so that keys sort alike on every run. */
typedef struct site_key {
    uint64_t hash;
    const char *file; /* a profile has each file's name once */
    uint32_t function, line;
} site_key;

static fk_name add_site(fk_sites *self, fk_site site)
{
    fk_text name = fk_name_text(&self->names, site.function);
    uint64_t hash = XXH3_64bits_withSeed(name.data, name.length, site.line);
    site_key key = {XXH3_64bits_withSeed(site.file.data, site.file.length, hash),
                    site.file.length ? site.file.data : NULL, site.function, site.line};
    fk_name number = fk_intern(&self->keys, FK_KEY(key));
    if (number == self->list.count)
        FK_PUSH(self->list, site);
    return number;
}

fk_sites fk_find_sites(const fk_profile *located, size_t metrics)
{
    size_t frames = fk_frame_count(located);
    fk_sites self = {located, metrics, .of_frame = fk_alloc_zeroed(frames, sizeof(fk_name))};
    fk_intern(&self.names, FK_TEXT(""));
    FK_PUSH(self.functions, (fk_lined_function){.number = 1});
    fk_intern(&self.keys, FK_TEXT(""));
    FK_PUSH(self.list, (fk_site){.file = FK_TEXT("")});
    for (fk_name frame = 0; frame < frames; frame++) {
        fk_location at = fk_frame_location(located, frame);
        if (!at.function.name.length || at.kinds & FK_LABEL)
            continue;
        fk_name function = fk_intern(&self.names, at.function.name);
        if (function == self.functions.count)
            FK_PUSH(self.functions, (fk_lined_function){0});
        self.of_frame[frame] =
            add_site(&self, (fk_site){function, at.line ? at.function.file : FK_TEXT(""), at.line});
        self.with_lines += at.line && !self.functions.items[function].has_lines;
        self.functions.items[function].has_lines |= at.line > 0;
    }
    return self;
}

void fk_number_lined_functions(fk_sites *self, const fk_records *records)
{
    const fk_names *names = &records->picture->profile->names;
    fk_lined_function *functions = self->functions.items;
    for (fk_name name = 0; name < fk_names_count(names); name++) {
        uint32_t number = records->numbers[name];
        fk_name found =
            number ? fk_names_find(&self->names, fk_without_mark(fk_name_text(names, name)))
                   : FK_NO_NAME;
        if (found != FK_NO_NAME && (!functions[found].number || number < functions[found].number))
            functions[found].number = number;
    }
    for (size_t i = 0; i < self->functions.count; i++) {
        self->with_lines -= functions[i].has_lines && !functions[i].number;
        functions[i].has_lines &= functions[i].number > 0;
    }
}

static int heaviest_first(const void *first, const void *second)
{
    const fk_lined_function *a = *(fk_lined_function *const *)first,
                            *b = *(fk_lined_function *const *)second;
    return a->share != b->share ? FK_COMPARE(b->share, a->share) : FK_COMPARE(a->number, b->number);
}

void fk_rank_lined_functions(fk_sites *self)
{
    if (self->is_ranked)
        return;
    const fk_profile *located = self->located;
    fk_lined_function *functions = self->functions.items;
    fk_name *function_of = fk_alloc(fk_frame_count(located), sizeof *function_of);
    for (fk_name frame = 0; frame < fk_frame_count(located); frame++)
        function_of[frame] = self->list.items[self->of_frame[frame]].function;
    for (size_t metric = 0; metric < self->metrics; metric++) {
        const fk_column *column = &located->metrics.items[metric].column;
        fk_cost *costs = fk_group_costs(located, function_of, self->functions.count, column);
        for (size_t i = 0; i < self->functions.count; i++)
            functions[i].share =
                FK_MAX(functions[i].share, fk_percent(costs[i].total, column->total));
        free(costs);
    }
    FK_ARRAY(fk_lined_function *) ranked = {0};
    for (size_t i = 0; i < self->functions.count; i++)
        if (functions[i].has_lines)
            FK_PUSH(ranked, &functions[i]);
    FK_SORT(ranked, heaviest_first);
    for (size_t i = 0; i < ranked.count; i++)
        ranked.items[i]->rank = i;
    self->is_ranked = true;
    free(ranked.items);
    free(function_of);
}

/* For each frame its site, or 0 if that is not kept. */
static fk_name *kept_sites(const fk_sites *self, size_t most)
{
    fk_name *sites = fk_alloc(fk_frame_count(self->located), sizeof *sites);
    for (fk_name frame = 0; frame < fk_frame_count(self->located); frame++) {
        fk_name site = self->of_frame[frame];
        const fk_lined_function *function = &self->functions.items[self->list.items[site].function];
        sites[frame] = function->has_lines && function->rank < most ? site : 0;
    }
    return sites;
}

static bool is_counted(const fk_sites *self, size_t stack)
{
    for (size_t i = 0; i < self->metrics; i++)
        if (fk_column_at(&self->located->metrics.items[i].column, stack))
            return true;
    return false;
}

/* Builds stacks of sites in `paths`, and gives the one for each located stack that has a count.
 * Recursion counts once, so a path has a site only once, but that it always ends with its leaf. */
static uint32_t *reduce(const fk_sites *self, fk_profile *paths, size_t most)
{
    const fk_profile *located = self->located;
    fk_node_id *nodes = fk_alloc_zeroed(located->tree.nodes.count, sizeof *nodes);
    fk_name *site_of = kept_sites(self, most);
    FK_RESERVE(paths->tree.nodes, located->tree.nodes.count);
    uint32_t *times_on_path = fk_alloc_zeroed(self->list.count, sizeof *times_on_path);
    for (fk_tour tour = {0}; fk_tour_next(&tour, &located->tree);) {
        fk_name site = site_of[fk_tree_node(&located->tree, tour.node)->name];
        if (tour.is_leaving) {
            times_on_path[site]--;
            continue;
        }
        fk_node_id below = nodes[fk_tree_node(&located->tree, tour.node)->parent];
        nodes[tour.node] =
            times_on_path[site]++ || !site ? below : fk_tree_child(&paths->tree, below, site);
    }
    uint32_t *stacks = fk_alloc(fk_stack_count(located), sizeof *stacks);
    for (size_t stack = 0; stack < fk_stack_count(located); stack++) {
        fk_node_id end = located->ends.items[stack], node = nodes[end];
        fk_name leaf = site_of[fk_tree_node(&located->tree, end)->name];
        if (!node || fk_tree_node(&paths->tree, node)->name != leaf)
            node = fk_tree_child(&paths->tree, node, leaf);
        stacks[stack] = is_counted(self, stack) ? fk_profile_stack(paths, node) : FK_NO_STACK;
    }
    free(times_on_path);
    free(site_of);
    free(nodes);
    fk_tree_drop_index(&paths->tree);
    return stacks;
}

/* What has followed a site so far. */
typedef FK_ARRAY(fk_name) successors;

typedef struct path_packer {
    fk_site_paths *result;
    uint32_t *numbers; /* for each site, its number plus 1, or 0 */
    successors *after; /* for each site; site 0, which nothing follows, has the root's */
} path_packer;

/* Most sites have one or two successors, so this gives mostly the same few numbers. */
static void pack_site(path_packer *self, fk_name previous, fk_name site)
{
    fk_buffer *out = &self->result->packed;
    successors *known = &self->after[previous];
    size_t place = 0;
    while (place < known->count && known->items[place] != site)
        place++;
    fk_put_packed(out, place < known->count ? place + 1 : 0);
    if (place == known->count) {
        fk_put_packed(out, self->numbers[site]);
        FK_PUSH(*known, site);
    }
    if (!self->numbers[site]) {
        FK_PUSH(self->result->used, site);
        self->numbers[site] = (uint32_t)self->result->used.count;
    }
    FK_SWAP(known->items[place], known->items[place / 2]);
}

/* Gives the record of each of the paths' stacks. */
static uint32_t *pack(fk_site_paths *result, const fk_profile *paths, size_t sites)
{
    path_packer self = {result, fk_alloc_zeroed(sites, sizeof(uint32_t)),
                        fk_alloc_zeroed(sites, sizeof(successors))};
    uint32_t *records = fk_alloc(fk_stack_count(paths), sizeof *records);
    fk_walk walk = fk_walk_start(paths, FK_ORDER_NAME, 1);
    for (size_t depth = 0; fk_walk_next(&walk); depth = walk.path.count) {
        fk_put_packed(&result->packed, depth - walk.kept);
        fk_put_packed(&result->packed, walk.path.count - walk.kept);
        for (size_t i = walk.kept; i < walk.path.count; i++) {
            const fk_node *node = fk_tree_node(&paths->tree, walk.path.items[i]);
            pack_site(&self, fk_tree_node(&paths->tree, node->parent)->name, node->name);
        }
        records[walk.stack] = (uint32_t)result->map.records++;
    }
    fk_walk_free(&walk);
    for (size_t site = 0; site < sites; site++)
        free(self.after[site].items);
    free(self.after);
    free(self.numbers);
    return records;
}

fk_site_paths fk_pack_site_paths(fk_sites *self, size_t most)
{
    if (most < self->with_lines)
        fk_rank_lined_functions(self);
    fk_profile *paths = fk_profile_new();
    FK_SWAP(paths->names, self->keys); /* lent, to sort by */
    fk_site_paths result = {.map.of_stack = reduce(self, paths, most)};
    uint32_t *records = pack(&result, paths, self->list.count), *of_stack = result.map.of_stack;
    for (size_t stack = 0; stack < fk_stack_count(self->located); stack++)
        if (of_stack[stack] != FK_NO_STACK)
            of_stack[stack] = records[of_stack[stack]];
    free(records);
    FK_SWAP(paths->names, self->keys);
    fk_profile_free(paths);
    return result;
}

void fk_site_paths_free(fk_site_paths *paths)
{
    fk_buffer_free(&paths->packed);
    free(paths->used.items);
    free(paths->map.of_stack);
}

void fk_sites_free(fk_sites *self)
{
    free(self->functions.items);
    free(self->list.items);
    fk_names_free(&self->names);
    fk_names_free(&self->keys);
    free(self->of_frame);
}
