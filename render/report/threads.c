#include "render/report/threads.h"

#include "core/map.h"
#include "names/activity.h"
#include "render/report/amount.h"

#include <ctype.h>

enum { MOST_POOLS = 8, IDLE_PERCENT = 98 };

/* A function, and what was done in it. */
typedef struct spot {
    fk_name function; /* among the names */
    fk_activity activity;
    fk_count time;
} spot;

/* Processes, or threads, that count as one. */
typedef struct group {
    fk_text name;
    fk_name entry; /* the function that its threads start in */
    bool is_main;
    fk_map ids;
    fk_count time, running, queued;
    fk_table spots;
    FK_ARRAY(spot) ranked;
} group;

typedef FK_ARRAY(group *) groups;

static int compare_counts(fk_count a, fk_count b)
{
    return (a < b) - (a > b);
}

static int by_time(const void *a, const void *b)
{
    return compare_counts(((const spot *)a)->time, ((const spot *)b)->time);
}

static int by_importance(const void *first, const void *second)
{
    const group *a = *(group *const *)first, *b = *(group *const *)second;
    if (a->is_main != b->is_main)
        return b->is_main - a->is_main;
    return a->running != b->running ? compare_counts(a->running, b->running)
                                    : compare_counts(a->time, b->time);
}

static groups rank(const fk_table *all)
{
    groups list = {0};
    FK_EACH(group, each, all) {
        FK_EACH(const spot, place, &each->spots)
            FK_PUSH(each->ranked, *place);
        if (each->ranked.count)
            qsort(each->ranked.items, each->ranked.count, sizeof(spot), by_time);
        FK_PUSH(list, each);
    }
    if (list.count)
        qsort(list.items, list.count, sizeof(group *), by_importance);
    return list;
}

static void free_groups(fk_table *all, groups *list)
{
    FK_EACH(group, each, all) {
        fk_map_free(&each->ids);
        fk_table_free(&each->spots);
        free(each->ranked.items);
    }
    fk_table_free(all);
    free(list->items);
}

static const fk_thread *thread_of(const fk_profile *profile, const fk_sample *sample)
{
    return sample->thread ? profile->threads.list.items[sample->thread - 1] : NULL;
}

void fk_put_processes(fk_report *report, const fk_profile *profile, const fk_metric *metric,
                      size_t rows)
{
    static const fk_table_column columns[] = {
        {"Time"}, {"%", NULL, FK_SHARE_CELL}, {"Processes"}, {"Program", NULL, FK_NAME_CELL}, {0}};
    fk_table programs = {0};
    for (fk_sample_cursor at = fk_first_sample(&metric->samples); fk_next_sample(&at);) {
        const fk_thread *thread = thread_of(profile, &at.sample);
        if (!thread)
            continue;
        group *program = FK_TABLE_ENTRY(&programs, thread->process_name, group);
        program->name = thread->process_name;
        program->running += at.sample.value;
        FK_MAP_ENTRY(&program->ids, thread->process_id, char);
    }
    groups list = rank(&programs);
    size_t count = list.count > 1 || (list.count && fk_map_count(&list.items[0]->ids) > 1)
                       ? fk_rows_shown(list.count, rows ? FK_MAX(rows, MOST_POOLS) : 0)
                       : 0;
    fk_report_table table = {report, NULL, columns, count ? list.count - count : 0};
    report->info = &metric->info;
    for (size_t i = 0; i < count; i++) {
        fk_add_amount(&table, list.items[i]->running);
        fk_put_share(fk_next_cell(&table), list.items[i]->running, metric->column.total);
        fk_put_format(fk_next_cell(&table), "%zu", fk_map_count(&list.items[i]->ids));
        fk_put(fk_next_cell(&table), list.items[i]->name);
    }
    fk_put_table(&table);
    free_groups(&programs, &list);
}

/* What a path says of the thread that is on it. */
typedef struct path {
    fk_name entry;    /* its first own function */
    fk_name function; /* the last of those that tell most */
    int telling;
    fk_activity activity;
} path;

/* How much a frame tells of where a thread is. Every wait ends in the C library. */
static int telling_of(const fk_profile *profile, fk_name frame, bool is_own)
{
    enum { NOTHING, ACTIVITY, SYSTEM, LIBRARY, OWN };
    fk_location at = fk_frame_location(profile, frame);
    if (is_own || fk_is_label(profile, frame))
        return is_own ? OWN : NOTHING;
    if (fk_activity_of_frame(fk_frame_text(profile, frame)))
        return ACTIVITY;
    return at.kinds & FK_KERNEL || fk_starts_with(fk_base_name(at.module), "libc.") ? SYSTEM
                                                                                    : LIBRARY;
}

static path *follow_paths(const fk_profile *profile, const fk_own_code_rules *rules)
{
    bool *is_own = fk_find_own_code(profile, rules);
    path *paths = fk_alloc_zeroed(profile->tree.nodes.count, sizeof *paths);
    for (fk_node_id id = 1; id < profile->tree.nodes.count; id++) {
        const fk_node *node = fk_tree_node(&profile->tree, id);
        path *at = &paths[id];
        *at = paths[node->parent];
        at->activity = fk_activity_of_frame(fk_node_text(profile, id));
        int telling = telling_of(profile, node->name, is_own[id]);
        if (telling >= at->telling) {
            at->function = fk_frame_name(profile, node->name);
            at->telling = telling;
        }
        if (is_own[id] && !at->entry)
            at->entry = at->function;
        if (at->activity < FK_WAITS)
            at->activity = FK_RUNS;
    }
    free(is_own);
    return paths;
}

/* For each thread, the entry of its longest sample that has one. */
static spot *find_entries(const fk_profile *profile, const fk_metric *wall, const path *paths)
{
    spot *entries = fk_alloc_zeroed(profile->threads.list.count + 1, sizeof *entries);
    for (fk_sample_cursor at = fk_first_sample(&wall->samples); fk_next_sample(&at);) {
        fk_name entry = paths[profile->ends.items[at.sample.stack]].entry;
        if (entry && at.sample.value > entries[at.sample.thread].time)
            entries[at.sample.thread] = (spot){entry, .time = at.sample.value};
    }
    return entries;
}

static group *pool_of(fk_table *pools, const fk_thread *thread, fk_name entry, const char *main_id)
{
    bool is_main = fk_is(thread->id, main_id);
    fk_buffer key = {0};
    fk_put_format(&key, "%u %.*s\n", entry, FK_SHOW(thread->process_name));
    for (size_t i = 0; i < thread->name.length; i++)
        if (!isdigit((unsigned char)thread->name.data[i]))
            fk_put_byte(&key, thread->name.data[i]);
    group *pool = FK_TABLE_ENTRY(pools, is_main ? FK_TEXT("main") : fk_buffer_text(&key), group);
    fk_buffer_free(&key);
    if (!fk_map_count(&pool->ids) || is_main)
        pool->name = thread->name;
    pool->entry = entry;
    pool->is_main = is_main;
    FK_MAP_ENTRY(&pool->ids, thread->id, char);
    return pool;
}

static fk_table find_pools(const fk_profile *profile, const fk_metric *wall,
                           const fk_wait_options *options)
{
    char main_id[24];
    snprintf(main_id, sizeof main_id, "%ld", options->main_thread);
    path *paths = follow_paths(profile, options->own_code_rules);
    spot *entries = find_entries(profile, wall, paths);
    group **known = fk_alloc_zeroed(profile->threads.list.count + 1, sizeof(group *));
    fk_table pools = {0};
    for (fk_sample_cursor at = fk_first_sample(&wall->samples); fk_next_sample(&at);) {
        const fk_thread *thread = thread_of(profile, &at.sample);
        if (!thread || !thread->id.length)
            continue;
        if (!known[thread->number])
            known[thread->number] =
                pool_of(&pools, thread, entries[thread->number].function, main_id);
        group *pool = known[thread->number];
        const path *end = &paths[profile->ends.items[at.sample.stack]];
        uint32_t key[] = {end->function, end->activity};
        spot *place = FK_TABLE_ENTRY(&pool->spots, FK_KEY(key), spot);
        *place = (spot){end->function, end->activity, place->time + at.sample.value};
        pool->time += at.sample.value;
        pool->running += end->activity == FK_RUNS ? at.sample.value : 0;
        pool->queued += end->activity == FK_WAITS_FOR_PROCESSOR ? at.sample.value : 0;
    }
    free(known);
    free(entries);
    free(paths);
    return pools;
}

/* A busy machine does not make a pool any less idle. */
static bool is_idle(const group *pool)
{
    const spot *first = &pool->ranked.items[0];
    return !pool->is_main && first->activity != FK_RUNS &&
           first->activity != FK_WAITS_FOR_PROCESSOR &&
           fk_percent(first->time, pool->time - pool->queued) >= IDLE_PERCENT;
}

// clang-format off
#define SPOT_COLUMNS {"Time"}, {"%", NULL, FK_SHARE_CELL}, {"Waiting for", NULL, FK_WORDS_CELL}
// clang-format on

static void add_spot(fk_report_table *table, const spot *place, fk_count whole)
{
    fk_add_amount(table, place->time);
    fk_put_share(fk_next_cell(table), place->time, whole);
    fk_put_string(fk_next_cell(table),
                  place->activity ? fk_activity_words(place->activity) : "(running)");
}

static void put_pool(fk_report *report, const fk_profile *profile, const group *pool, size_t rows)
{
    static const fk_table_column columns[] = {SPOT_COLUMNS, {"Function", NULL, FK_NAME_CELL}, {0}};
    size_t threads = fk_map_count(&pool->ids);
    fk_buffer words = {0};
    if (pool->is_main)
        fk_put_string(&words, "The main thread, ");
    else
        fk_put_format(&words, "%zu thread%s ", threads, threads == 1 ? "," : "s like");
    fk_put_quoted_name(&words, report, pool->name);
    fk_put_string(&words, ": ");
    fk_put_amount(&words, report->info, pool->time);
    fk_put_gap(report);
    fk_put_heading(report, &words);
    fk_buffer_free(&words);

    fk_report_table table = {report, NULL, columns};
    for (size_t i = 0; i < fk_rows_shown(pool->ranked.count, rows); i++) {
        const spot *place = &pool->ranked.items[i];
        if (rows && i && fk_percent(place->time, pool->time) < 0.1)
            break;
        add_spot(&table, place, pool->time);
        fk_put(fk_next_cell(&table), fk_name_text(&profile->names, place->function));
    }
    fk_put_table(&table);
}

static void put_idle_pools(fk_report *report, const fk_profile *profile, const groups *idle,
                           size_t rows)
{
    static const fk_table_column columns[] = {SPOT_COLUMNS,
                                              {"Threads"},
                                              {"Name", NULL, FK_TEXT_CELL},
                                              {"Function", NULL, FK_NAME_CELL},
                                              {0}};
    if (!idle->count)
        return;
    fk_buffer words = {0};
    fk_put_string(&words, "Threads that waited in one place throughout");
    fk_put_gap(report);
    fk_put_heading(report, &words);
    fk_buffer_free(&words);

    size_t count = fk_rows_shown(idle->count, rows);
    fk_report_table table = {report, NULL, columns, idle->count - count};
    for (size_t i = 0; i < count; i++) {
        const group *pool = idle->items[i];
        add_spot(&table, &pool->ranked.items[0], pool->time);
        fk_put_format(fk_next_cell(&table), "%zu", fk_map_count(&pool->ids));
        fk_put(fk_next_cell(&table), pool->name);
        fk_put(fk_next_cell(&table), fk_name_text(&profile->names, pool->ranked.items[0].function));
    }
    fk_put_table(&table);
}

void fk_put_waits(fk_report *report, const fk_profile *profile, const fk_metric *wall,
                  const fk_wait_options *options)
{
    fk_table pools = find_pools(profile, wall, options);
    groups list = rank(&pools), idle = {0};
    size_t most = options->rows ? FK_MAX(options->rows, MOST_POOLS) : 0, busy = 0;
    report->info = &wall->info;
    for (size_t i = 0; i < list.count; i++) {
        if (is_idle(list.items[i]))
            FK_PUSH(idle, list.items[i]);
        else if (++busy <= most || !most)
            put_pool(report, profile, list.items[i], options->rows);
    }
    if (busy > fk_rows_shown(busy, most)) {
        fk_buffer words = {0};
        fk_put_format(&words, "%zu more pools ran less; --top 0 lists them", busy - most);
        fk_put_paragraph(report, &words);
        fk_buffer_free(&words);
    }
    put_idle_pools(report, profile, &idle, most);
    free(idle.items);
    free_groups(&pools, &list);
}
