#include "render/report/table.h"

#include "core/option.h"
#include "core/utf8.h"
#include "render/report/amount.h"
#include "render/report/quote.h"
#include "render/report/terminal.h"

enum { MOST_COLUMNS = 15, GAP = 2 };

typedef struct fk_cell {
    size_t start, lead_in_end; /* in the table's text */
} cell;

/* The columns that one style shows, in its order. */
typedef struct view {
    const fk_report_table *table;
    size_t all_columns, rows, count;
    size_t columns[MOST_COLUMNS], widths[MOST_COLUMNS];
} view;

typedef struct contents {
    fk_text lead_in, text;
} contents;

fk_buffer *fk_next_cell(fk_report_table *table)
{
    FK_PUSH(table->cells, (cell){table->text.length, table->text.length});
    return &table->text;
}

void fk_add_amount(fk_report_table *table, fk_count count)
{
    if (fk_is_for_people(table->report))
        fk_put_amount(fk_next_cell(table), table->report->info, count);
    else
        fk_put_count(fk_next_cell(table), count);
}

void fk_end_lead_in(fk_report_table *table)
{
    FK_LAST(table->cells).lead_in_end = table->text.length;
}

static view view_of(const fk_report_table *table)
{
    fk_style style = table->report->style;
    bool has_name_first = style == FK_AS_JSON || (style == FK_AS_MARKDOWN && table->is_comparison);
    view self = {table};
    for (const fk_table_column *column = table->columns; column->heading || column->key;
         column++, self.all_columns++) {
        if (style == FK_AS_JSON ? !column->key : !column->heading)
            continue;
        size_t place = has_name_first && column->kind == FK_NAME_CELL ? 0 : self.count;
        memmove(self.columns + place + 1, self.columns + place,
                (self.count++ - place) * sizeof(size_t));
        self.columns[place] = self.all_columns;
    }
    self.rows = table->cells.count / FK_MAX(self.all_columns, 1);
    return self;
}

static const fk_table_column *column_at(const view *self, size_t place)
{
    return &self->table->columns[self->columns[place]];
}

static contents cell_at(const view *self, size_t row, size_t place)
{
    const fk_report_table *table = self->table;
    size_t number = row * self->all_columns + self->columns[place];
    cell at = table->cells.items[number];
    size_t end =
        number + 1 < table->cells.count ? table->cells.items[number + 1].start : table->text.length;
    fk_text text = fk_tail(fk_head(fk_buffer_text(&table->text), end), at.start);
    fk_text lead_in = fk_take(&text, at.lead_in_end - at.start);
    return (contents){lead_in, text};
}

static bool is_numeric(fk_cell_kind kind)
{
    return kind == FK_NUMBER_CELL || kind == FK_SHARE_CELL;
}

/* The names, or else the last column's text, get what room the other columns leave. */
static void measure(view *self)
{
    size_t used = 0, flexible = FK_NOWHERE, width = self->table->report->width;
    for (size_t i = 0; i < self->count; i++) {
        self->widths[i] = strlen(column_at(self, i)->heading);
        for (size_t row = 0; row < self->rows; row++) {
            contents at = cell_at(self, row, i);
            self->widths[i] =
                FK_MAX(self->widths[i], fk_text_width(at.lead_in) + fk_text_width(at.text));
        }
        fk_cell_kind kind = column_at(self, i)->kind;
        if (kind == FK_NAME_CELL || (kind > FK_NAME_CELL && i + 1 == self->count))
            flexible = i;
        else
            used += self->widths[i] + GAP;
    }
    if (width && flexible != FK_NOWHERE)
        self->widths[flexible] =
            FK_MIN(self->widths[flexible], FK_MAX(width, used + FK_SHORTEST_NAME) - used);
}

static const char *color_of_share(fk_text text)
{
    double percent;
    if (!fk_drop_suffix(&text, "%") || !fk_parse_double(text, &percent))
        return NULL;
    return percent >= 20 ? FK_RED : percent >= 5 ? FK_YELLOW : NULL;
}

/* Gives the columns that it took. A lead-in that would crowd the text out loses its start. */
static size_t put_input_text(const fk_report *report, contents at, fk_cell_kind kind, size_t width)
{
    fk_buffer *out = &report->output->buffer;
    size_t lead = fk_text_width(at.lead_in), needed = fk_text_width(at.text);
    size_t most = width - FK_MIN(width, FK_MIN(needed, FK_SHORTEST_NAME));
    fk_take(&at.lead_in, fk_bytes_within(at.lead_in, lead - FK_MIN(lead, most)));
    lead = FK_MIN(lead, most);
    fk_put_colored(out, report->has_color ? FK_FAINT : NULL, at.lead_in);

    size_t start = out->length, room = width - lead;
    if (kind == FK_NAME_CELL || needed <= room) {
        fk_put_name_within(out, at.text, room);
    } else {
        fk_put_printable(out, fk_head(at.text, fk_bytes_within(at.text, room - 2)));
        fk_put_string(out, "..");
    }
    return lead + fk_text_width(fk_tail(fk_buffer_text(out), start));
}

static void put_text_cell(const view *self, size_t place, contents at, bool is_heading)
{
    const fk_report *report = self->table->report;
    fk_buffer *out = &report->output->buffer;
    fk_cell_kind kind = column_at(self, place)->kind;
    size_t width = self->widths[place], used = fk_text_width(at.text);
    if (is_numeric(kind))
        fk_put_spaces(out, width - used);

    const char *color = is_heading              ? FK_FAINT
                        : kind == FK_SHARE_CELL ? color_of_share(at.text)
                                                : NULL;
    if (kind >= FK_NAME_CELL && !is_heading)
        used = put_input_text(report, at, kind, width);
    else
        fk_put_colored(out, report->has_color ? color : NULL, at.text);
    if (place + 1 < self->count)
        fk_put_spaces(out, GAP + (is_numeric(kind) ? 0 : width - FK_MIN(used, width)));
}

/* Row 0 is the headings. */
static void put_text_rows(view *self)
{
    fk_output *output = self->table->report->output;
    measure(self);
    for (size_t row = 0; row <= self->rows; row++) {
        size_t start = output->buffer.length;
        fk_put_spaces(&output->buffer, self->table->is_comparison ? GAP : 0);
        for (size_t i = 0; i < self->count; i++)
            put_text_cell(self, i,
                          row ? cell_at(self, row - 1, i)
                              : (contents){.text = fk_text_of(column_at(self, i)->heading)},
                          !row);
        fk_end_line(&output->buffer, start);
        fk_output_pace(output);
    }
}

static void put_markdown_cell(fk_buffer *out, const view *self, contents at, fk_cell_kind kind)
{
    while (at.lead_in.length)
        fk_put(out, fk_take_prefix(&at.lead_in, " ") ? FK_TEXT("&ensp;") : fk_take(&at.lead_in, 1));
    if (kind == FK_NAME_CELL && self->table->is_comparison)
        fk_put_markdown_name(out, at.text);
    else if (kind >= FK_NAME_CELL && at.text.length)
        (kind == FK_NAME_CELL ? fk_put_short_markdown_name : fk_put_markdown_name)(out, at.text);
    else
        fk_put(out, at.text);
}

static void put_markdown_rows(const view *self)
{
    fk_output *output = self->table->report->output;
    fk_buffer *out = &output->buffer;
    for (size_t i = 0; i < self->count; i++)
        fk_put_format(out, "| %s ", column_at(self, i)->heading);
    fk_put_string(out, "|\n");
    for (size_t i = 0; i < self->count; i++)
        fk_put_string(out, is_numeric(column_at(self, i)->kind) ? "|--:" : "|:--");
    fk_put_string(out, "|\n");

    for (size_t row = 0; row < self->rows; row++) {
        for (size_t i = 0; i < self->count; i++) {
            fk_put_string(out, i ? " | " : "| ");
            put_markdown_cell(out, self, cell_at(self, row, i), column_at(self, i)->kind);
        }
        fk_put_string(out, " |\n");
        fk_output_pace(output);
    }
}

static void put_json_rows(const view *self)
{
    fk_report *report = self->table->report;
    fk_open_group(report, self->table->key, "[]", true);
    for (size_t row = 0; row < self->rows; row++) {
        fk_open_group(report, NULL, "{}", false);
        for (size_t i = 0; i < self->count; i++) {
            const fk_table_column *column = column_at(self, i);
            fk_text text = cell_at(self, row, i).text;
            if (!text.length && (is_numeric(column->kind) || column->kind == FK_OPTIONAL_CELL))
                fk_put_null_field(report, column->key);
            else
                (is_numeric(column->kind) ? fk_put : fk_put_json_string)(
                    fk_start_field(report, column->key), text);
        }
        fk_close_group(report);
    }
    fk_close_group(report);
}

void fk_put_table(fk_report_table *table)
{
    fk_report *report = table->report;
    view self = view_of(table);
    if (report->style == FK_AS_JSON) {
        put_json_rows(&self);
    } else if (self.rows) {
        if (report->style == FK_AS_MARKDOWN || !table->is_comparison)
            fk_put_gap(report);
        if (report->style == FK_AS_MARKDOWN)
            put_markdown_rows(&self);
        else
            put_text_rows(&self);
        if (table->rows_left_out)
            fk_put_format(&report->output->buffer, "%sand %zu more; --top 0 lists all\n",
                          report->style == FK_AS_MARKDOWN ? "\n" : "", table->rows_left_out);
    }
    free(table->cells.items);
    fk_buffer_free(&table->text);
}
