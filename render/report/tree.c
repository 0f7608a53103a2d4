#include "render/report/tree.h"

#include "render/report/amount.h"

typedef struct waiting {
    fk_node_id node;
    fk_branch branch;
} waiting;

typedef struct search {
    const fk_profile *profile;
    fk_count *totals, least;
    FK_ARRAY(waiting) stack;
} search;

static int lightest_first(const void *first, const void *second)
{
    const fk_branch *a = &((const waiting *)first)->branch, *b = &((const waiting *)second)->branch;
    return a->total != b->total ? FK_COMPARE(a->total, b->total) : fk_compare(b->name, a->name);
}

static fk_count own_count(const fk_profile *profile, fk_node_id node)
{
    uint32_t stack = fk_tree_node(&profile->tree, node)->stack;
    return stack == FK_NO_STACK ? 0 : fk_stack_value(profile, stack);
}

/* Gives how many there are. */
static size_t push_children(search *self, fk_node_id parent, size_t depth)
{
    const fk_profile *profile = self->profile;
    size_t first = self->stack.count;
    for (fk_node_id id = fk_tree_node(&profile->tree, parent)->first_child; id;
         id = fk_tree_node(&profile->tree, id)->next_sibling)
        if (self->totals[id] && self->totals[id] >= self->least)
            FK_PUSH(self->stack,
                    (waiting){id,
                              {fk_node_text(profile, id), fk_tree_node(&profile->tree, id)->name,
                               own_count(profile, id), self->totals[id], depth}});
    size_t count = self->stack.count - first;
    if (count) {
        waiting *children = &self->stack.items[first];
        qsort(children, count, sizeof *children, lightest_first);
        children[0].branch.is_last = true;
        children[0].branch.is_only = count == 1;
    }
    return count;
}

fk_branches fk_find_branches(const fk_profile *profile, fk_count least, size_t depth)
{
    search self = {profile, fk_subtree_totals(profile, &fk_main_metric(profile)->column), least};
    fk_branches branches = {0};
    push_children(&self, FK_ROOT, 0);
    while (self.stack.count) {
        waiting next = self.stack.items[--self.stack.count];
        if (next.branch.depth + 1 < depth)
            next.branch.children = push_children(&self, next.node, next.branch.depth + 1);
        FK_PUSH(branches, next.branch);
    }
    free(self.stack.items);
    free(self.totals);
    return branches;
}

static bool is_recursion(const fk_branch *at)
{
    enum { LONGEST_CYCLE = 8 };
    for (const fk_branch *above = at; above->depth && above->is_only && at - above < LONGEST_CYCLE;)
        if ((--above)->frame == at->frame)
            return true;
    return false;
}

/* How many, from number `first` on, only pass their cost along, and need not be named. */
static size_t run_length(const fk_branches *branches, size_t first, fk_count least,
                         const bool *is_own)
{
    size_t end = first;
    for (const fk_branch *at = &branches->items[first];
         at->depth && at->is_only && at->children == 1 && at->total - at[1].total < least &&
         (!is_own[at->frame] || is_recursion(at));
         at++)
        end++;
    return end - first;
}

static const fk_table_column columns[] = {{"Total"},
                                          {"%", NULL, FK_SHARE_CELL},
                                          {"Self", "self"},
                                          {NULL, "total"},
                                          {NULL, "depth"},
                                          {"Function", "name", FK_NAME_CELL},
                                          {0}};

static void add_row(fk_report_table *table, const fk_branch *branch, fk_count whole, fk_text lines)
{
    fk_add_amount(table, branch->total);
    fk_put_share(fk_next_cell(table), branch->total, whole);
    if (branch->self || !fk_is_for_people(table->report))
        fk_add_amount(table, branch->self);
    else
        fk_next_cell(table);
    fk_add_amount(table, branch->total);
    fk_put_unsigned(fk_next_cell(table), branch->depth);
    fk_put(fk_next_cell(table), lines);
    if (!branch->is_only)
        fk_put_string(&table->text, branch->is_last ? "└ " : "├ ");
    fk_end_lead_in(table);
    fk_put(&table->text, branch->name);
}

static void add_run(fk_report_table *table, size_t length, fk_text lines)
{
    for (size_t i = 1; i < FK_COUNT_OF(columns); i++)
        fk_next_cell(table);
    fk_put_format(&table->text, "%.*s⋮ %zu more", FK_SHOW(lines), length);
    fk_end_lead_in(table);
}

void fk_put_tree(fk_report *report, const char *key, const fk_profile *profile, double min_share,
                 const fk_own_code_rules *rules)
{
    bool *is_own = fk_find_own_frames(profile, rules);
    fk_count whole = fk_total(profile);
    fk_count least =
        fk_count_scale(whole, (fk_count)(FK_MIN(min_share, 100) * 1e6), (fk_count)100000000);
    fk_branches branches = fk_find_branches(profile, least, SIZE_MAX);
    fk_report_table table = {report, key, columns};
    fk_buffer lines = {0};
    size_t *lengths = fk_alloc_zeroed(branches.count + 1, sizeof *lengths); /* by depth */

    for (size_t i = 0; i < branches.count;) {
        const fk_branch *branch = &branches.items[i];
        size_t run = fk_is_for_people(report) ? run_length(&branches, i, least, is_own) : 0,
               taken = FK_MAX(run, 1);
        lines.length = fk_is_for_people(report) ? lengths[branch->depth] : 0;
        if (run > 1)
            add_run(&table, run, fk_buffer_text(&lines));
        else
            add_row(&table, branch, whole, fk_buffer_text(&lines));
        if (!branch->is_only)
            fk_put_string(&lines, branch->is_last ? "  " : "│ ");
        lengths[branch->depth + taken] = lines.length;
        i += taken;
    }
    fk_put_table(&table);
    fk_buffer_free(&lines);
    free(lengths);
    free(is_own);
    free(branches.items);
}
