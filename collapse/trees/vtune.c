/* VTune's top-down reports as CSV: of times in seconds, or of memory consumption.
 *
 *     Function Stack,CPU Time:Self,Module
 *     Total,0.0,[Unknown]
 *      "run<int, int>",0.016612,engine
 *
 *     Function Stack,Allocation Size:Self,Deallocation Size:Self,Allocations:Self,Module
 *     Total,,,0,[Unknown]
 *      main,4160,2080,2,render
 */
#include "collapse/format.h"
#include "collapse/runtime.h"
#include "collapse/trees/outline.h"
#include "profile/sample_type.h"

#define TITLE "Function Stack"

typedef struct memory_state {
    bool counts_bytes;
} memory_state;

typedef struct table {
    outline rows;
    bool is_of_memory;
    csv_row row;
    size_t function, values[OUTLINE_MAX_COLUMNS], module; /* the numbers of cells */
} table;

static const struct {
    const char *title;
    fk_metric_info metric;
} memory_columns[] = {
    {"Allocations:Self",
     {"allocations", "allocations", FK_ALLOCATED, .countname = "allocations", .colors = "mem"}},
    {"Allocation Size:Self", {"bytes", "bytes", FK_ALLOCATED, .unit = FK_BYTES, .colors = "mem"}},
};

static void add_column(table *self, size_t cell, fk_metric_info metric)
{
    self->values[self->rows.column_count] = cell;
    fk_outline_add_column(&self->rows, metric, false);
}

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
    add_column(self, cell, metric);
}

static void add_time_columns(table *self)
{
    for (size_t cell = 0; cell < self->row.width; cell++)
        add_time_column(self, cell);
    if (!self->rows.column_count)
        fk_reader_fail(
            self->rows.reader,
            "there is no column of own time; report with -column=\"CPU Time:Self\",Module");
}

static bool add_memory_column(table *self, size_t which)
{
    size_t cell = fk_csv_find(&self->row, memory_columns[which].title);
    if (cell != FK_NOWHERE)
        add_column(self, cell, memory_columns[which].metric);
    return cell != FK_NOWHERE;
}

/* The default metric comes first. */
static void add_memory_columns(table *self)
{
    fk_reader *reader = self->rows.reader;
    bool counts_bytes = ((memory_state *)reader->state)->counts_bytes;
    bool has_default = add_memory_column(self, counts_bytes);
    bool has_other = add_memory_column(self, !counts_bytes);
    if (!has_default && (counts_bytes || !has_other))
        fk_reader_fail(reader, "there is no column %s", memory_columns[counts_bytes].title);
}

static void read_heading(table *self)
{
    fk_outline_end(&self->rows);
    self->function = fk_csv_find(&self->row, TITLE);
    self->module = fk_csv_find(&self->row, "Module");
    (self->is_of_memory ? add_memory_columns : add_time_columns)(self);
}

static fk_count value_in(const table *self, size_t cell)
{
    fk_reader *reader = self->rows.reader;
    fk_count number = fk_csv_number(reader, &self->row, cell, self->is_of_memory);
    if (self->is_of_memory)
        return number;
    fk_count time = fk_multiply_count(number, reader->compat ? 1000 : 1000000000) + FK_ONE / 2;
    return time - time % FK_ONE;
}

static void read_row(table *self)
{
    fk_reader *reader = self->rows.reader;
    fk_count values[OUTLINE_MAX_COLUMNS];
    for (size_t i = 0; i < self->rows.column_count; i++)
        values[i] = value_in(self, self->values[i]);
    fk_text function = fk_csv_cell(reader, &self->row, self->function);
    size_t level = fk_take_indent(&function);
    if (self->rows.open.count ? level == 0 && fk_is(function, "Total") : level > 0)
        fk_reader_fail(reader, "the report should start with its root, and have one Total");

    fk_text module = fk_trim(fk_csv_cell(reader, &self->row, self->module));
    fk_buffer *name = fk_cleared(&reader->scratch);
    if (module.length && !self->is_of_memory)
        fk_put_format(name, "%.*s`", FK_SHOW(module));
    fk_put(name, function);
    if (module.length && self->is_of_memory)
        fk_put_format(name, "(%.*s)", FK_SHOW(module));
    fk_outline_add_row(&self->rows, level, (fk_location){{fk_buffer_text(name)}, .module = module},
                       values);
}

static void read_table(fk_reader *reader, bool is_of_memory)
{
    table self = {{reader}, is_of_memory};
    for (csv_line line; (line = fk_csv_next(reader, &self.row, TITLE));)
        (line == CSV_HEADING ? read_heading : read_row)(&self);
    fk_outline_end(&self.rows);
    fk_csv_free(&self.row);
    fk_warn_of_no_counts(reader);
}

static void read_vtune(fk_reader *reader)
{
    read_table(reader, false);
}

static void read_vtune_memory(fk_reader *reader)
{
    read_table(reader, true);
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

/* A report that has times too is read for those. */
static bool recognise_vtune_memory(fk_text head)
{
    return fk_csv_has_heading(head, TITLE) && !fk_contains(head, "Time:Self") &&
           (fk_csv_has_heading(head, memory_columns[0].title) ||
            fk_csv_has_heading(head, memory_columns[1].title));
}

static const fk_option memory_options[] = {
    {"size", FK_FLAG, offsetof(memory_state, counts_bytes), NULL,
     "count bytes, in place of allocations", FK_FROM_SCRIPT | FK_SELECTS, 's'},
    {0},
};

const fk_format fk_vtune_memory_format = {
    .summary = "a report of memory consumption from VTune",
    .example = "vtune -R top-down -call-stack-mode all -column=\"Allocations:Self\",\"Allocation "
               "Size:Self\",Module "
               "-format csv -csv-delimiter comma -report-out result.csv\n"
               "stackcollapse-vtune-mc --size result.csv | flamegraph --unit bytes > heap.svg",
    .state_size = sizeof(memory_state),
    .options = memory_options,
    .recognise = recognise_vtune_memory,
    .read = read_vtune_memory,
};
