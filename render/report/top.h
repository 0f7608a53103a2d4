/* Where a profile's cost is, for a reader without a browser. docs/terminal.md shows each view. */
#pragma once

#include "profile/functions.h"
#include "profile/own_code.h"
#include "render/report/table.h"

enum { FK_SORT_BY_SELF = 1, FK_SORT_BY_TOTAL };

typedef struct fk_top_options {
    size_t rows; /* in a list; 0 for all */
    int sort;
    bool is_tree;
    bool lists_only_own_lines;
    double min_share;                        /* in percent: a tree leaves out smaller branches */
    const fk_own_code_rules *own_code_rules; /* a tree names all own code */
    fk_text callers, callees; /* the functions to show those of; `data` is NULL for none */
} fk_top_options;

/* Starts a report on the main metric, with its total. In JSON, it lists `functions` too. */
void fk_start_top_report(fk_report *report, const fk_profile *profile, const fk_top_list *functions,
                         size_t rows);

/* Adds the four cells of a cost: self, its share of `whole`, total, and its share. */
void fk_add_cost(fk_report_table *table, fk_cost cost, fk_count whole);

// clang-format off
#define FK_COST_COLUMNS \
    {"Self", "self"}, {"%", NULL, FK_SHARE_CELL}, {"Total", "total"}, {"%", NULL, FK_SHARE_CELL}
// clang-format on

/* The main metric, of a profile that has been reduced to functions. */
void fk_put_top(fk_report *report, const fk_profile *profile, const fk_top_options *options);

/* Just the table of the functions that have most of `metric` to themselves. */
void fk_put_hot_spots(fk_report *report, const fk_profile *profile, const fk_metric *metric,
                      size_t rows);
