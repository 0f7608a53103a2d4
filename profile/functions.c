#include "profile/functions.h"

#include "names/mark.h"
#include "names/symbol.h"
#include "profile/edit.h"

fk_functions fk_find_functions(const fk_profile *profile)
{
    size_t count = fk_frame_count(profile);
    fk_functions functions = {.of_frame = fk_alloc(count, sizeof(fk_name)),
                              .kinds = fk_alloc_zeroed(count, 1)};
    for (fk_name frame = 0; frame < count; frame++) {
        fk_text text = fk_frame_text(profile, frame);
        unsigned kinds = fk_drop_mark(&text) | fk_locations_kinds(&profile->locations, frame);
        functions.of_frame[frame] = fk_intern(&functions.names, text);
        functions.kinds[functions.of_frame[frame]] |= (unsigned char)kinds;
    }
    return functions;
}

void fk_functions_free(fk_functions *functions)
{
    fk_names_free(&functions->names);
    free(functions->of_frame);
    free(functions->kinds);
}

bool fk_tour_next(fk_tour *tour, const fk_tree *tree)
{
    const fk_node *node = fk_tree_node(tree, tour->node);
    __builtin_prefetch(fk_tree_node(tree, node->next_sibling));
    fk_node_id next = tour->is_leaving ? node->next_sibling : node->first_child;
    if (next)
        *tour = (fk_tour){next};
    else
        *tour = (fk_tour){tour->is_leaving ? node->parent : tour->node, .is_leaving = true};
    return tour->node != FK_ROOT;
}

fk_cost *fk_group_costs(const fk_profile *profile, const fk_name *group_of, size_t count,
                        const fk_column *column)
{
    const fk_node *nodes = profile->tree.nodes.items;
    fk_cost *costs = fk_alloc_zeroed(count, sizeof *costs);
    for (size_t i = 0; i < fk_stack_count(profile); i++)
        if (profile->ends.items[i] != FK_ROOT)
            costs[group_of[nodes[profile->ends.items[i]].name]].self += fk_column_at(column, i);

    /* Only a group's outermost frames add to its total, so recursion counts once. */
    fk_count *totals = fk_subtree_totals(profile, column);
    uint32_t *times_on_path = fk_alloc_zeroed(count, sizeof(uint32_t));
    for (fk_tour tour = {0}; fk_tour_next(&tour, &profile->tree);) {
        fk_name group = group_of[nodes[tour.node].name];
        if (tour.is_leaving)
            times_on_path[group]--;
        else if (times_on_path[group]++ == 0)
            costs[group].total += totals[tour.node];
    }
    free(times_on_path);
    free(totals);
    return costs;
}

fk_cost *fk_function_costs(const fk_profile *profile, const fk_functions *functions,
                           const fk_column *column)
{
    return fk_group_costs(profile, functions->of_frame, fk_names_count(&functions->names), column);
}

static void tell_labels_apart(fk_profile *profile)
{
    if (!fk_has_locations(profile))
        return;
    fk_functions functions = fk_find_functions(profile);
    bool *is_code = fk_alloc_zeroed(fk_names_count(&functions.names), sizeof *is_code);
    for (fk_node_id id = 1; id < profile->tree.nodes.count; id++)
        if (!fk_is_label(profile, fk_tree_node(&profile->tree, id)->name))
            is_code[fk_function_at(profile, &functions, id)] = true;

    fk_name *names = fk_frame_names(profile);
    fk_buffer text = {0};
    for (fk_name frame = 0; frame < fk_frame_count(profile); frame++) {
        unsigned kinds = fk_locations_kinds(&profile->locations, frame);
        if (!(kinds & FK_LABEL) || !is_code[functions.of_frame[frame]])
            continue;
        fk_put(fk_cleared(&text), fk_frame_text(profile, frame));
        fk_put_string(&text, kinds & FK_THREAD_LABEL ? " (thread)" : " (label)");
        names[frame] = fk_intern(&profile->names, fk_buffer_text(&text));
    }
    fk_profile_rename_frames(profile, names);
    fk_buffer_free(&text);
    free(is_code);
    fk_functions_free(&functions);
}

static bool drop_mark(const void *unused, fk_text name, fk_buffer *out)
{
    (void)unused;
    if (!fk_drop_mark(&name))
        return false;
    while (fk_drop_mark(&name)) {
    }
    fk_put(out, name);
    return true;
}

void fk_name_by_function(fk_profile *profile)
{
    fk_trim_frames(profile);
    tell_labels_apart(profile);
    fk_profile_rename(profile, drop_mark, NULL);
}

void fk_reduce_to_functions(fk_profile *profile)
{
    fk_name_by_function(profile);
    fk_merge_locations(profile);
}

static int compare_ranked(fk_count a, fk_count b, const fk_ranked *first, const fk_ranked *second)
{
    int order = FK_COMPARE(b, a);
    if (!order)
        order = FK_COMPARE(second->cost.self + second->cost.total,
                           first->cost.self + first->cost.total);
    return order ? order : fk_compare(first->name, second->name);
}

static int greatest_self_first(const void *first, const void *second)
{
    const fk_ranked *a = first, *b = second;
    return compare_ranked(a->cost.self, b->cost.self, a, b);
}

static int greatest_total_first(const void *first, const void *second)
{
    const fk_ranked *a = first, *b = second;
    return compare_ranked(a->cost.total, b->cost.total, a, b);
}

fk_top_list fk_rank_by_cost(const fk_profile *profile, const fk_column *column, bool by_total)
{
    fk_top_list top_list = {.all = fk_find_functions(profile)};
    fk_cost *costs = fk_function_costs(profile, &top_list.all, column);
    for (fk_name function = 0; function < fk_names_count(&top_list.all.names); function++)
        if (costs[function].total && !(top_list.all.kinds[function] & FK_LABEL))
            FK_PUSH(top_list.rows,
                    (fk_ranked){fk_function_name(&top_list.all, function), costs[function]});
    free(costs);
    FK_SORT(top_list.rows, by_total ? greatest_total_first : greatest_self_first);
    return top_list;
}

void fk_top_list_free(fk_top_list *top_list)
{
    free(top_list->rows.items);
    fk_functions_free(&top_list->all);
}

/* How well a name fits what the user gave, from 0 for not at all. */
typedef int fitness(fk_text name, const char *given, fk_buffer *scratch);

static int fitness_of_function(fk_text name, const char *given, fk_buffer *unused)
{
    (void)unused;
    fk_text part = fk_without_mark(fk_text_of(given));
    if (fk_equal(name, part))
        return 4;
    if (fk_equal(fk_trim_end(fk_without_arguments(name)), part))
        return 3;
    return fk_find_text(name, part) != FK_NOWHERE ? 2 : strcasestr(name.data, given) != NULL;
}

/* "db::sum" for "long db::sum<long>(long const*)". */
static fk_text family_of(fk_text name, fk_buffer *out)
{
    fk_put_without_templates(fk_cleared(out), fk_trim_end(fk_without_arguments(name)));
    fk_text family = fk_buffer_text(out);
    if (!fk_drop_suffix(&family, "<>"))
        return family;
    fk_drop_suffix(&family, "::");
    return fk_contains(family, "operator") ? family : fk_drop_while(&family, fk_is_not_blank);
}

static int fitness_of_family(fk_text name, const char *given, fk_buffer *scratch)
{
    fk_text family = family_of(name, scratch);
    if (fk_is(family, given) || fk_is(name, given))
        return 6;
    if (fk_drop_suffix(&family, given) && (fk_ends_with(family, "::") || fk_ends_with(family, ".")))
        return 5;
    return fitness_of_function(name, given, NULL);
}

static void keep_fittest(fk_top_list *top_list, const char *part, fitness *judge)
{
    fk_buffer scratch = {0};
    size_t kept = 0;
    int best = 1;
    for (size_t i = 0; i < top_list->rows.count; i++) {
        int fits = judge(top_list->rows.items[i].name, part, &scratch);
        kept = fits > best ? 0 : kept;
        best = FK_MAX(best, fits);
        if (fits == best)
            top_list->rows.items[kept++] = top_list->rows.items[i];
    }
    top_list->rows.count = kept;
    fk_buffer_free(&scratch);
}

void fk_keep_matches(fk_top_list *top_list, const char *part)
{
    keep_fittest(top_list, part, fitness_of_function);
}

bool fk_keep_family(fk_top_list *top_list, const char *part)
{
    keep_fittest(top_list, part, fitness_of_family);
    const fk_ranked *rows = top_list->rows.items;
    fk_buffer first = {0}, other = {0};
    bool is_one = top_list->rows.count > 0;
    for (size_t i = 1; is_one && i < top_list->rows.count; i++)
        is_one = fk_equal(family_of(rows[0].name, &first), family_of(rows[i].name, &other));
    fk_buffer_free(&first);
    fk_buffer_free(&other);
    return is_one;
}
