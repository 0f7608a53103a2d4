/* The public way to a profile's figures. */
#include "core/option.h"
#include "profile/functions.h"
#include "profile/merge.h"
#include "render/report/amount.h"
#include "render/report/top.h"

/* One block of memory: rows, a row of zeros, and then the rows' strings. */
typedef struct list {
    void *rows;
    char *spare;
} list;

static list new_list(size_t count, size_t row_size, size_t text_size)
{
    size_t table_size = (count + 1) * row_size;
    char *block = fk_alloc_zeroed(table_size + text_size, 1);
    return (list){block, block + table_size};
}

static const char *add_string(list *self, fk_text text)
{
    char *copy = memcpy(self->spare, text.data, text.length);
    self->spare += text.length + 1;
    return copy;
}

fk_metric_total *fk_list_metrics(const fk_profile *profile)
{
    size_t count = profile->metrics.count;
    list result = new_list(count, sizeof(fk_metric_total), count * sizeof(fk_metric_info));
    fk_metric_total *rows = result.rows;
    for (size_t i = 0; i < count; i++) {
        const fk_metric *metric = &profile->metrics.items[i];
        rows[i].name = add_string(&result, fk_text_of(fk_metric_name(&metric->info)));
        rows[i].unit = add_string(&result, fk_text_of(fk_count_name(&metric->info)));
        rows[i].total = fk_count_to_double(metric->column.total);
    }
    return rows;
}

typedef struct list_options {
    const char *metric;
    int sort;
    bool before;
} list_options;

static const fk_option option_table[] = {
    {"metric", FK_STRING, offsetof(list_options, metric), "NAME"},
    {"sort", FK_CHOICE, offsetof(list_options, sort), "self|total"},
    {"before", FK_FLAG, offsetof(list_options, before)},
    {0},
};

static const fk_column *find_column(const fk_profile *profile, const list_options *options,
                                    fk_log *log)
{
    if (options->before && !profile->is_differential) {
        fk_set_error(log, "only the result of fk_diff has counts from before");
        return NULL;
    }
    for (size_t i = 0; i < profile->metrics.count; i++) {
        const fk_metric *metric = &profile->metrics.items[i];
        if (!options->metric || strcmp(options->metric, fk_metric_name(&metric->info)) == 0)
            return options->before ? &profile->before : &metric->column;
    }
    fk_set_error(log, "the profile has no metric \"%s\"; fk_list_metrics gives those that it kept",
                 options->metric);
    return NULL;
}

static fk_function_total *list_functions(const fk_ranked *functions, size_t count)
{
    size_t text_size = 0;
    for (size_t i = 0; i < count; i++)
        text_size += functions[i].name.length + 1;
    list result = new_list(count, sizeof(fk_function_total), text_size);
    fk_function_total *rows = result.rows;
    for (size_t i = 0; i < count; i++)
        rows[i] = (fk_function_total){add_string(&result, functions[i].name),
                                      fk_count_to_double(functions[i].cost.self),
                                      fk_count_to_double(functions[i].cost.total)};
    return rows;
}

fk_function_total *fk_list_functions(const fk_profile *profile, const char *const *options,
                                     fk_log *log)
{
    list_options chosen = {0};
    if (!fk_set_options(option_table, &chosen, options, log))
        return NULL;
    fk_profile *bare = fk_profile_copy(profile);
    fk_reduce_to_functions(bare);
    const fk_column *column = find_column(bare, &chosen, log);
    fk_function_total *rows = NULL;
    if (column) {
        fk_top_list top_list = fk_rank_by_cost(bare, column, chosen.sort == FK_SORT_BY_TOTAL);
        rows = list_functions(top_list.rows.items, top_list.rows.count);
        fk_top_list_free(&top_list);
    }
    fk_profile_free(bare);
    return rows;
}
