/* A report's table: aligned text, a Markdown table, or in JSON a list with an object for each
 * row. */
#pragma once

#include "render/report/report.h"

typedef enum fk_cell_kind {
    FK_NUMBER_CELL, /* in JSON, its text goes in as it is */
    FK_SHARE_CELL,  /* a percentage, coloured by its size */
    FK_WORDS_CELL,  /* our own */
    FK_NAME_CELL,   /* from the input: quoted, and shortened to fit. A table has one such column */
    FK_TEXT_CELL,   /* from the input: quoted. In the last column it is cut to fit */
    FK_OPTIONAL_CELL, /* the same, but in JSON an empty one is null */
} fk_cell_kind;

/* People see the columns that have a heading. JSON has those with a key, the name's first. */
typedef struct fk_table_column {
    const char *heading, *key;
    fk_cell_kind kind;
} fk_table_column;

/* Set the first fields, and add a cell for every column, row by row. */
typedef struct fk_report_table {
    fk_report *report;
    const char *key;                /* of its list in JSON */
    const fk_table_column *columns; /* at most 15, and then one of zeros */
    size_t rows_left_out;           /* a line under the table says so */

    /* As difffolded's reports are laid out: indented, with whole names, and in Markdown those
     * first. */
    bool is_comparison;

    FK_ARRAY(struct fk_cell) cells;
    fk_buffer text;
} fk_report_table;

/* Starts a cell, and gives the buffer to append its text to. */
fk_buffer *fk_next_cell(fk_report_table *table);

/* A cell for a count of the report's metric: "1.26 GiB" for people, and exact in JSON. */
void fk_add_amount(fk_report_table *table, fk_count count);

/* What the current cell has so far is our own lead-in for people, such as a tree's lines. The text
 * from the input follows. */
void fk_end_lead_in(fk_report_table *table);

/* How many of `count` rows a limit leaves, where 0 is none. */
static inline size_t fk_rows_shown(size_t count, size_t limit)
{
    return limit ? FK_MIN(count, limit) : count;
}

/* Frees the table. People get a gap before it, and nothing at all if it has no rows. */
void fk_put_table(fk_report_table *table);
