/* VTune's top-down report as CSV, with times in seconds.
 *
 *     Function Stack,CPU Time:Self,Module
 *     Total,0.0,[Unknown]
 *      "run<int, int>",0.016612,engine
 */
#include "collapse/format.h"
#include "collapse/runtime.h"
#include "collapse/trees/outline.h"
#include "profile/sample_type.h"

#define TITLE "Function Stack"

typedef struct table {
    outline rows;
    csv_row row;
    size_t function, times[OUTLINE_MAX_COLUMNS], module;
} table;

/* "CPU Time:Spin Time:Self" is the metric spin-time, and "CPU Time:Self" is cpu-time. */
static void add_time_column(table *self, size_t cell)
{
    fk_text title = fk_trim(self->row.cells.items[cell]);
    fk_text kind = fk_head(title, fk_find_last_byte(title, ':'));
    bool is_own = fk_is_in_any_case(fk_tail(title, kind.length), ":Self");
    kind = fk_tail(kind, fk_find_last_byte(kind, ':') + 1); /* FK_NOWHERE wraps to 0 */
    bool compat = self->rows.reader->compat;
    fk_metric_info metric =
        fk_describe_sample_type(kind, compat ? FK_TEXT("milliseconds") : FK_TEXT("nanoseconds"));
    for (char *c = metric.name; *c; c++)
        *c = (char)(fk_is_letter(*c) ? *c | 0x20 : *c == ' ' ? '-' : *c);
    metric.meaning = fk_usual_meaning(fk_text_of(metric.name));
    if (!is_own || !fk_ends_with(fk_text_of(metric.name), "-time") ||
        self->rows.column_count == OUTLINE_MAX_COLUMNS)
        return;
    for (size_t i = 0; i < self->rows.column_count; i++)
        if (self->rows.columns[i].metric == fk_add_metric(&self->rows.reader->stacks, &metric))
            return;
    self->times[self->rows.column_count] = cell;
    fk_outline_add_column(&self->rows, metric, false);
}

static void read_heading(table *self)
{
    fk_outline_end(&self->rows);
    self->function = fk_csv_find(&self->row, TITLE);
    self->module = fk_csv_find(&self->row, "Module");
    for (size_t cell = 0; cell < self->row.width; cell++)
        add_time_column(self, cell);
    if (!self->rows.column_count)
        fk_reader_fail(
            self->rows.reader,
            "there is no column of own time; report with -column=\"CPU Time:Self\",Module");
}

static void read_row(table *self)
{
    fk_reader *reader = self->rows.reader;
    const csv_row *row = &self->row;
    fk_count values[OUTLINE_MAX_COLUMNS];
    for (size_t i = 0; i < self->rows.column_count; i++) {
        fk_count seconds = fk_csv_number(reader, row, self->times[i], false);
        values[i] = fk_multiply_count(seconds, reader->compat ? 1000 : 1000000000);
        values[i] += FK_ONE / 2 - (values[i] + FK_ONE / 2) % FK_ONE;
    }
    fk_text function = fk_csv_cell(reader, row, self->function);
    size_t level = fk_take_indent(&function);
    if (self->rows.open.count ? level == 0 && fk_is(function, "Total") : level > 0)
        fk_reader_fail(reader, "the report should start with its root, and have one Total");
    fk_text module = fk_trim(fk_csv_cell(reader, row, self->module));
    fk_buffer *name = fk_cleared(&reader->scratch);
    fk_put(name, module);
    fk_put_string(name, module.length ? "`" : "");
    fk_put(name, function);
    fk_outline_add_row(&self->rows, level, (fk_location){{fk_buffer_text(name)}, .module = module},
                       values);
}

static void read_vtune(fk_reader *reader)
{
    table self = {{reader}};
    for (csv_line line; (line = fk_csv_next(reader, &self.row, TITLE));)
        (line == CSV_HEADING ? read_heading : read_row)(&self);
    fk_outline_end(&self.rows);
    fk_csv_free(&self.row);
    fk_warn_of_no_counts(reader);
}

static bool recognise_vtune(fk_text head)
{
    return fk_csv_has_heading(head, TITLE);
}

const fk_format fk_vtune_format = {
    .summary = "a top-down report from VTune",
    .example =
        "vtune -R top-down -call-stack-mode all -column=\"CPU Time:Self\",Module -format csv "
        "-csv-delimiter comma -report-out result.csv\n"
        "stackcollapse-vtune result.csv | flamegraph --unit ns > cpu.svg",
    .recognise = recognise_vtune,
    .read = read_vtune,
};
