#include "diff/threshold.h"

#include "core/utf8.h"
#include "diff/report.h"

static fk_count allowance(fk_count total, fk_count percent)
{
    bool is_vast = fk_count_to_double(total) * fk_count_to_double(percent) / 100 > 0x1p63;
    return is_vast ? FK_COUNT_MAX : fk_count_scale(total, percent, fk_whole(100));
}

static void put_offence(fk_buffer *out, const fk_summary *summary, fk_change change)
{
    fk_put_string(out, " grew from ");
    fk_put_report_amount(out, summary, change.before);
    fk_put_string(out, " to ");
    fk_put_report_amount(out, summary, change.after);
    fk_put_string(out, ", by ");
    fk_put_fixed(out, fk_percent(fk_growth(change), summary->overall.before), 2);
    fk_put_string(out, "% of the total before\n");
}

void fk_check_growth(fk_summary *summary, fk_count percent, fk_buffer *offenders)
{
    fk_count allowed = allowance(summary->overall.before, percent);
    if (fk_growth(summary->overall) > allowed) {
        fk_put_string(offenders, "the overall total");
        put_offence(offenders, summary, summary->overall);
    }
    fk_rank_functions(summary, FK_BY_SELF);
    for (size_t i = 0; i < summary->functions.count; i++) {
        const fk_function_row *function = &summary->functions.items[i];
        if (fk_growth(function->self) > allowed) {
            fk_put_printable(offenders, function->name);
            put_offence(offenders, summary, function->self);
        }
    }
}
