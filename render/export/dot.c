/* A call graph for Graphviz, as users of pprof know it. */
#include "core/utf8.h"
#include "names/shorten.h"
#include "profile/calls.h"
#include "render/export/export.h"
#include "render/report/amount.h"

#include <math.h>

/* With a limit on nodes, what has under this part of the total is left out: 0.5%. */
enum { SMALL_PART = 200 };
enum { CALLS_PER_NODE = 2, LABEL_CHARACTERS = 44, TOOLTIP_CHARACTERS = 1000 };

typedef struct box {
    fk_name function;
    fk_text name;
    fk_cost cost;
    fk_count interest;
} box;

typedef struct graph {
    const fk_profile *profile;
    const fk_metric_info *info;
    fk_functions functions;
    FK_ARRAY(box) boxes;
    size_t function_count; /* shown or not */
    fk_count least;        /* that is shown */
    fk_buffer text;
} graph;

static int by_interest(const void *first, const void *second)
{
    const box *a = first, *b = second;
    int order = FK_COMPARE(b->interest, a->interest);
    if (!order)
        order = FK_COMPARE(b->cost.total, a->cost.total);
    return order ? order : fk_compare(a->name, b->name);
}

/* A function is of interest for its own cost, and for being where paths part or meet: for all but
 * its heaviest call out and its heaviest call in. Going by totals would fill the graph with
 * functions that only pass their cost on. */
static void list_boxes(graph *self)
{
    const fk_functions *functions = &self->functions;
    size_t count = fk_names_count(&functions->names);
    fk_cost *costs =
        fk_function_costs(self->profile, functions, &fk_main_metric(self->profile)->column);
    fk_call_edges calls = fk_find_call_edges(self->profile, functions, NULL);
    struct {
        fk_count in, out;
    } *heaviest = fk_alloc_zeroed(count, sizeof *heaviest);
    for (size_t i = calls.count; i--;)
        heaviest[calls.items[i].callee].in = heaviest[calls.items[i].caller].out =
            calls.items[i].count;

    for (fk_name function = 0; function < count; function++) {
        fk_cost cost = costs[function];
        self->function_count += cost.total > 0;
        if (cost.total && cost.total >= self->least)
            FK_PUSH(self->boxes, (box){function, fk_function_name(functions, function), cost,
                                       cost.self + (cost.total - heaviest[function].out) +
                                           (cost.total - heaviest[function].in) / 4});
    }
    FK_SORT(self->boxes, by_interest);
    free(heaviest);
    free(calls.items);
    free(costs);
}

/* Graphviz reads character references in strings, as well as escapes. */
static void put_escaped(fk_buffer *out, fk_text text)
{
    while (text.length) {
        fk_text character = fk_take(&text, fk_utf8_prefix(text, 1));
        if (fk_is(character, "\"") || fk_is(character, "\\"))
            fk_put_byte(out, '\\');
        fk_put_printable(out, character);
        if (fk_is(character, "&"))
            fk_put_string(out, "amp;");
    }
}

static fk_text shortened(graph *self, fk_text name, size_t room)
{
    fk_put_shortened(fk_cleared(&self->text), name, room);
    return fk_buffer_text(&self->text);
}

/* A long name has its last part on a line of its own, which keeps the graph narrow. */
static void put_label(fk_buffer *out, fk_text name)
{
    size_t colon = fk_find_last_byte(name, ':');
    size_t split = colon != FK_NOWHERE ? colon : fk_find_last_byte(name, '.');
    if (name.length > LABEL_CHARACTERS / 2 && split < name.length - 2) {
        put_escaped(out, fk_take(&name, split + 1));
        fk_put_string(out, "\\n");
    }
    put_escaped(out, name);
}

/* Periods run to a dozen digits. */
static void put_brief_amount(fk_buffer *out, const graph *self, fk_count count)
{
    double amount = fk_count_to_double(count);
    if (self->info->unit || amount < 1e6) {
        fk_put_amount(out, self->info, count);
        return;
    }
    fk_put_short(out, amount / (amount < 1e9 ? 1e6 : 1e9), 1);
    fk_put_byte(out, amount < 1e9 ? 'M' : 'G');
}

static void put_cost(fk_buffer *out, const graph *self, fk_count count)
{
    put_brief_amount(out, self, count);
    fk_put_string(out, " (");
    fk_put_share(out, count, fk_total(self->profile));
    fk_put_byte(out, ')');
}

/* From grey to red, as the share grows. */
static void put_color(fk_buffer *out, const graph *self, fk_count count, bool is_pale)
{
    static const double ends[2][2][3] = {{{150, 150, 145}, {178, 20, 0}},
                                         {{242, 242, 240}, {250, 190, 170}}};
    double heat = sqrt(fk_percent(count, fk_total(self->profile)) / 100);
    const double *cold = ends[is_pale][0], *hot = ends[is_pale][1];
    fk_put_string(out, "\"#");
    for (int i = 0; i < 3; i++)
        fk_put_format(out, "%02x", (unsigned)(cold[i] + heat * (hot[i] - cold[i])));
    fk_put_byte(out, '"');
}

static void put_box(fk_buffer *out, graph *self, size_t number, fk_count greatest_self)
{
    const box *shown = &self->boxes.items[number];
    fk_put_format(out, "  n%zu [label=\"", number + 1);
    put_label(out, shortened(self, shown->name, LABEL_CHARACTERS));
    if (shown->cost.self) {
        fk_put_string(out, "\\nself ");
        put_cost(out, self, shown->cost.self);
    }
    if (shown->cost.self != shown->cost.total) {
        fk_put_string(out, "\\ntotal ");
        put_cost(out, self, shown->cost.total);
    }
    fk_put_string(out, "\", tooltip=\"");
    put_escaped(out, shortened(self, shown->name, TOOLTIP_CHARACTERS));
    fk_put_format(out, "\", fontsize=%d, color=",
                  10 + (int)(1.8 * sqrt(fk_percent(shown->cost.self, greatest_self))));
    put_color(out, self, shown->cost.total, false);
    fk_put_string(out, ", fillcolor=");
    put_color(out, self, shown->cost.total, true);
    fk_put_string(out, "];\n");
}

static void put_arrow(fk_buffer *out, const graph *self, const fk_call_edge *call,
                      const size_t *numbers)
{
    double percent = fk_percent(call->count, fk_total(self->profile));
    fk_put_format(out, "  n%zu -> n%zu [label=\" ", numbers[call->caller], numbers[call->callee]);
    put_brief_amount(out, self, call->count);
    fk_put_format(out, "\", weight=%d, penwidth=", 1 + (int)percent);
    fk_put_short(out, 0.6 + 0.55 * sqrt(percent), 1);
    fk_put_string(out, ", color=");
    put_color(out, self, call->count, false);
    fk_put_string(out, call->is_direct ? "];\n" : ", style=dashed];\n");
}

/* Every box keeps the heaviest call to it, so that none floats. */
static void put_arrows(fk_output *output, const graph *self)
{
    size_t count = fk_names_count(&self->functions.names);
    size_t *numbers = fk_alloc_zeroed(count, sizeof *numbers);
    bool *is_kept = fk_alloc_zeroed(3 * count, sizeof(bool));
    bool *is_called = is_kept + count, *is_calling = is_called + count;
    for (size_t i = 0; i < self->boxes.count; i++) {
        numbers[self->boxes.items[i].function] = i + 1;
        is_kept[self->boxes.items[i].function] = true;
    }
    fk_call_edges calls = fk_find_call_edges(self->profile, &self->functions, is_kept);
    for (size_t i = 0; i < calls.count; i++) {
        const fk_call_edge *call = &calls.items[i];
        bool is_large = call->count >= self->least;
        if (!self->least || !is_called[call->callee] ||
            (is_large && (i < CALLS_PER_NODE * self->boxes.count || !is_calling[call->caller])))
            put_arrow(&output->buffer, self, call, numbers);
        is_called[call->callee] = is_calling[call->caller] = true;
        fk_output_pace(output);
    }
    free(calls.items);
    free(is_kept);
    free(numbers);
}

static void put_heading(fk_buffer *out, const graph *self, const char *title)
{
    fk_count shown = 0;
    for (size_t i = 0; i < self->boxes.count; i++)
        shown += self->boxes.items[i].cost.self;
    fk_put_string(out, "digraph calls {\n  graph [fontname=Helvetica, fontsize=16, labelloc=t, "
                       "labeljust=l, nodesep=0.2, ranksep=0.3, label=\"");
    put_escaped(out, fk_text_of(title));
    fk_put_string(out, "\\l");
    fk_put_named_amount(out, self->info, fk_total(self->profile));
    fk_put_format(out, " in all. Showing %zu of %zu function%s, whose own cost is ",
                  self->boxes.count, self->function_count, fk_plural(self->function_count));
    fk_put_share(out, shown, fk_total(self->profile));
    fk_put_string(out,
                  " of that.\\lA dashed call goes through functions that are left out.\\l\"];\n"
                  "  node [shape=box, style=filled, fontname=Helvetica];\n"
                  "  edge [fontname=Helvetica, fontsize=10];\n");
}

void fk_put_dot(fk_output *output, const fk_profile *profile, const fk_export_options *options,
                fk_log *log)
{
    (void)log;
    graph self = {profile, &fk_main_metric(profile)->info, fk_find_functions(profile),
                  .least = options->nodes ? fk_total(profile) / SMALL_PART : 0};
    list_boxes(&self);
    if (options->nodes)
        self.boxes.count = FK_MIN(self.boxes.count, (size_t)options->nodes);
    fk_count greatest_self = 0;
    for (size_t i = 0; i < self.boxes.count; i++)
        greatest_self = FK_MAX(greatest_self, self.boxes.items[i].cost.self);

    put_heading(&output->buffer, &self, options->title);
    for (size_t i = 0; i < self.boxes.count; i++) {
        put_box(&output->buffer, &self, i, greatest_self);
        fk_output_pace(output);
    }
    put_arrows(output, &self);
    fk_put_string(&output->buffer, "}\n");

    fk_buffer_free(&self.text);
    free(self.boxes.items);
    fk_functions_free(&self.functions);
}
