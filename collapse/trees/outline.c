#include "collapse/trees/outline.h"

void fk_outline_add_column(outline *self, fk_metric_info metric, bool has_callees)
{
    metric.is_default = !self->column_count;
    self->columns[self->column_count++] =
        (outline_column){fk_add_metric(&self->reader->stacks, &metric), has_callees};
}

/* The rows' values are rounded, so those of its callees may add up to more than a row's own. */
static void close_row(outline *self)
{
    fk_builder *builder = &self->reader->stacks;
    const outline_row *row = &self->open.items[--self->open.count];
    for (size_t i = 0; i < self->column_count; i++) {
        builder->metric = self->columns[i].metric;
        if (row->values[i] > 0 && !builder->failure)
            fk_add_count(builder, row->node, row->values[i]);
    }
}

void fk_outline_add_row(outline *self, size_t level, fk_location at, const fk_count *values)
{
    fk_builder *builder = &self->reader->stacks;
    while (self->open.count && FK_LAST(self->open).level >= level)
        close_row(self);
    outline_row *caller = self->open.count ? &FK_LAST(self->open) : NULL;
    if (caller && level > caller->level + 1)
        fk_reader_fail(self->reader, "this row is %zu levels below its caller, so rows are missing",
                       level - caller->level);
    if (fk_has_failed(self->reader) || !fk_check_depth(builder, self->open.count + 1))
        return;

    at.function.name = at.function.name.length ? at.function.name : FK_TEXT("[unknown]");
    fk_push_location(builder, &at);
    outline_row row = {level, fk_take_frames(builder, caller ? caller->node : FK_ROOT)};
    for (size_t i = 0; i < self->column_count; i++) {
        row.values[i] = values[i];
        if (caller && self->columns[i].has_callees)
            caller->values[i] = FK_MAX(caller->values[i] - values[i], 0);
    }
    FK_PUSH(self->open, row);
    self->reader->records++;
}

void fk_outline_end(outline *self)
{
    while (self->open.count)
        close_row(self);
    free(self->open.items);
    *self = (outline){self->reader};
}

size_t fk_take_indent(fk_text *text)
{
    size_t count = 0;
    while (fk_take_prefix(text, " "))
        count++;
    return count;
}

/* Takes what may stand between two digits, and gives it as a byte; or 0. */
static char take_separator(fk_text *text)
{
    static const char *const spaces[] = {"\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x99", "'"};
    fk_text rest = *text;
    char separator = (char)(fk_take_prefix(&rest, ".")   ? '.'
                            : fk_take_prefix(&rest, ",") ? ','
                                                         : 0);
    for (size_t i = 0; !separator && i < FK_COUNT_OF(spaces); i++)
        separator = fk_take_prefix(&rest, spaces[i]) ? ' ' : 0;
    if (!separator || !fk_is_all(fk_head(rest, 1), fk_is_digit))
        return 0;
    *text = rest;
    return separator;
}

bool fk_take_local_number(fk_text *text, bool may_be_grouped, fk_count *number)
{
    fk_buffer plain = {0};
    fk_put(&plain, fk_take_while(text, fk_is_digit));
    bool ok = plain.length > 0, has_fraction = false;
    char grouping = 0;
    for (char separator; ok && (separator = take_separator(text));) {
        fk_text digits = fk_take_while(text, fk_is_digit);
        bool is_group = may_be_grouped && digits.length == 3 && plain.data[0] != '0' &&
                        !fk_is_in_any_case(fk_head(*text, 1), "e") &&
                        (grouping ? separator == grouping : plain.length <= 3);
        ok = !has_fraction && (is_group || (separator != ' ' && separator != grouping));
        if (is_group)
            grouping = separator;
        else
            fk_put_byte(&plain, '.');
        has_fraction = !is_group;
        fk_put(&plain, digits);
    }
    fk_text rest = *text; /* a spreadsheet may add an exponent */
    if (fk_is_in_any_case(fk_take(&rest, 1), "e") &&
        (fk_take_prefix(&rest, "-") || fk_take_prefix(&rest, "+")) &&
        fk_take_while(&rest, fk_is_digit).length)
        fk_put(&plain, fk_take(text, text->length - rest.length));
    ok = ok && fk_parse_number(fk_buffer_text(&plain), number) && *number <= FK_COUNT_MAX;
    fk_buffer_free(&plain);
    return ok;
}
