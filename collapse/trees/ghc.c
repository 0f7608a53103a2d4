/* The .prof file of a Haskell program. +RTS -P adds the last two columns.
 *
 *     total time  =        0.02 secs   (23 ticks @ 1000 us, 1 processor)
 *     total alloc =  59,542,424 bytes  (excludes profiling overheads)
 *     COST CENTRE  MODULE  SRC         no.  entries  %time %alloc  %time %alloc  ticks  bytes
 *     MAIN         MAIN    <built-in>  337        0    0.0    0.0  100.0  100.0      0    728
 */
#include "collapse/trees/ghc.h"

#include "collapse/format.h"
#include "collapse/json.h"
#include "collapse/runtime.h"
#include "collapse/trees/outline.h"

enum { NUMBER, ENTRIES, TIME_SHARE, ALLOC_SHARE, TICKS = 6, BYTES, MAX_NUMBERS };

static const fk_metric_info per_mille = {"time", "per mille", .countname = "per mille"};

typedef struct table {
    outline rows;
    size_t numbers; /* at the end of each row; 0 outside the tree */
    fk_count ticks, bytes;
} table;

/* How many numbers the rows end in, or 0 if this is not the tree's heading. */
static size_t numbers_under(fk_text line)
{
    if (!fk_is(fk_take_word(&line), "COST") || !fk_is(fk_take_word(&line), "CENTRE") ||
        !fk_contains(line, " entries "))
        return 0;
    return fk_contains(line, " bytes") ? MAX_NUMBERS : TICKS;
}

static bool is_heading(fk_text line)
{
    return numbers_under(line) > 0;
}

/* The number after `mark`, if the line starts with the words "total" and `what`. */
static void read_total(fk_text line, const char *what, char mark, fk_count *total)
{
    if (!fk_is(fk_take_word(&line), "total") || !fk_is(fk_take_word(&line), what))
        return;
    fk_take_until(&line, mark);
    line = fk_trim(line);
    if (!fk_take_local_number(&line, true, total))
        *total = 0;
}

static void read_heading(table *self, fk_text line)
{
    fk_outline_end(&self->rows);
    self->numbers = numbers_under(line);
    if (self->rows.reader->compat) /* inferno's measure */
        fk_outline_add_column(&self->rows, per_mille, false);
    else if (self->numbers < MAX_NUMBERS && !self->ticks && !self->bytes)
        fk_reader_fail(self->rows.reader,
                       "the lines \"total time\" and \"total alloc\" are missing");
    fk_outline_add_column(&self->rows, fk_ghc_ticks, false);
    fk_outline_add_column(&self->rows, fk_ghc_bytes, false);
}

static fk_count share_of(fk_count total, fk_count percent)
{
    return fk_count_round(fk_count_scale(total, FK_MIN(percent, fk_whole(100)), fk_whole(100)));
}

static void read_row(table *self, fk_text line)
{
    fk_reader *reader = self->rows.reader;
    fk_count of[MAX_NUMBERS] = {0};
    for (size_t i = self->numbers; i-- > 0;) {
        line = fk_trim_end(line);
        if (!fk_parse_count(fk_drop_while(&line, fk_is_not_blank), &of[i])) {
            fk_reader_fail(reader, "this row does not end in %zu numbers", self->numbers);
            return;
        }
    }
    bool is_exact = self->numbers == MAX_NUMBERS;
    fk_count values[] = {FK_MIN(of[TIME_SHARE], fk_whole(100)) * 10,
                         is_exact ? of[TICKS] : share_of(self->ticks, of[TIME_SHARE]),
                         is_exact ? of[BYTES] : share_of(self->bytes, of[ALLOC_SHARE])};
    size_t level = fk_take_indent(&line);
    fk_text centre = fk_take_word(&line), module = fk_take_word(&line);
    fk_buffer *name = fk_cleared(&reader->scratch);
    fk_put_format(name, "%.*s.%.*s", FK_SHOW(module), FK_SHOW(centre));
    fk_outline_add_row(&self->rows, level,
                       fk_ghc_location(fk_buffer_text(name), module, fk_trim(line)),
                       reader->compat ? values : values + 1);
}

static void read_text(fk_reader *reader)
{
    table self = {{reader}};
    for (fk_text line; fk_next_line(reader, &line);) {
        if (is_heading(line)) {
            read_heading(&self, line);
        } else if (fk_contains(line, "Profiling Report") || fk_starts_with(line, "COST CENTRE")) {
            self.numbers = 0; /* another file's title, or a table that is not the tree */
        } else if (!self.numbers) {
            read_total(line, "time", '(', &self.ticks);
            read_total(line, "alloc", '=', &self.bytes);
        } else if (fk_trim(line).length) {
            read_row(&self, line);
        }
    }
    fk_outline_end(&self.rows);
}

static void read_ghc(fk_reader *reader)
{
    if (fk_starts_with(fk_trim_start(fk_reader_head(reader)), "{"))
        fk_read_json(reader, fk_ghc_read_json, reader);
    else
        read_text(reader);
    fk_warn_of_no_counts(reader);
}

/* The table of the costliest centres comes before the tree, and may fill the head. */
static bool is_title(fk_text line)
{
    return is_heading(line) || fk_contains(line, " Time and Allocation Profiling Report  (");
}

static bool recognise_ghc(fk_text head)
{
    return fk_has_line(head, is_title);
}

const fk_format fk_ghcprof_format = {
    .summary = "a GHC profile",
    .example = "./app +RTS -P\n"
               "stackcollapse-ghcprof app.prof | flamegraph --countname ticks > cpu.svg",
    .recognise = recognise_ghc,
    .json_keys = (const char *const[]){"cost_centres", NULL},
    .read = read_ghc,
};
