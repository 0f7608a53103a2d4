#include "render/report/amount.h"

#include "render/report/quote.h"

const char *fk_unit_word(fk_unit unit)
{
    static const char *const words[] = {[FK_BYTES] = "bytes",
                                        [FK_NANOSECONDS] = "nanoseconds",
                                        [FK_MICROSECONDS] = "microseconds",
                                        [FK_MILLISECONDS] = "milliseconds"};
    return words[unit];
}

const char *fk_metric_name(const fk_metric_info *info)
{
    return info->name[0] ? info->name : "samples";
}

const char *fk_count_name(const fk_metric_info *info)
{
    return info->unit ? fk_unit_name(info->unit) : info->countname[0] ? info->countname : "samples";
}

void fk_put_amount(fk_buffer *out, const fk_metric_info *info, fk_count count)
{
    if (info->unit)
        fk_put_quantity(out, fk_count_to_double(count), info->unit);
    else
        fk_put_grouped_count(out, count);
}

void fk_put_named_amount(fk_buffer *out, const fk_metric_info *info, fk_count count)
{
    fk_put_amount(out, info, count);
    if (info->unit)
        return;
    fk_put_byte(out, ' ');
    bool is_one_sample = count == FK_ONE && strcmp(fk_count_name(info), "samples") == 0;
    fk_put_plain_words(out, is_one_sample ? "sample" : fk_count_name(info));
}

void fk_put_share(fk_buffer *out, fk_count part, fk_count whole)
{
    fk_put_fixed(out, fk_percent(part, whole), 1);
    fk_put_byte(out, '%');
}

void fk_put_metric_total(fk_buffer *out, const fk_metric *metric)
{
    const fk_metric_info *info = &metric->info;
    if (strcmp(fk_metric_name(info), fk_count_name(info)) != 0) {
        fk_put_plain_words(out, fk_metric_name(info));
        fk_put_string(out, ": ");
    }
    fk_put_named_amount(out, info, metric->column.total);
}
