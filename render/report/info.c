#include "render/report/info.h"

#include "profile/overview.h"
#include "render/report/amount.h"
#include "render/report/counters.h"
#include "render/report/quote.h"

static void put_summary(fk_report *report, const fk_profile *profile)
{
    size_t stacks = fk_shown_stack_count(profile);
    uint64_t samples = fk_sample_count(profile);
    int64_t duration = profile->extent.last - profile->extent.first;
    fk_put_text_field(report, "format", fk_text_of(profile->format));
    fk_put_count_field(report, "stacks", fk_whole(stacks));
    if (profile->extent.is_known)
        fk_put_count_field(report, "duration_ns", fk_whole((uint64_t)duration));
    else
        fk_put_null_field(report, "duration_ns");

    fk_buffer words = {0};
    fk_put_format(&words, "Format: %s. Duration: ", profile->format);
    if (profile->extent.is_known)
        fk_put_quantity(&words, (double)duration, FK_NANOSECONDS);
    fk_put_string(&words, profile->extent.is_known ? ". " : "unknown. ");
    if (samples) {
        fk_put_grouped_count(&words, fk_whole(samples));
        fk_put_format(&words, " sample%s in ", fk_plural(samples));
    }
    fk_put_grouped_count(&words, fk_whole(stacks));
    fk_put_format(&words, " stack%s, up to %zu deep.", fk_plural(stacks),
                  fk_greatest_depth(profile));
    fk_put_paragraph(report, &words);
    fk_buffer_free(&words);
}

static void put_metrics(fk_report *report, const fk_profile *profile)
{
    static const fk_table_column columns[] = {{"Metric", "name", FK_NAME_CELL},
                                              {NULL, "unit", FK_TEXT_CELL},
                                              {NULL, "total"},
                                              {"Total"},
                                              {"Unit", NULL, FK_WORDS_CELL},
                                              {"", NULL, FK_WORDS_CELL},
                                              {NULL, "meaning", FK_OPTIONAL_CELL},
                                              {0}};
    fk_report_table table = {report, "metrics", columns};
    for (size_t i = 0; i < profile->metrics.count; i++) {
        const fk_metric_info *info = &profile->metrics.items[i].info;
        fk_count total = profile->metrics.items[i].column.total;
        fk_put_string(fk_next_cell(&table), fk_metric_name(info));
        fk_put_string(fk_next_cell(&table), fk_count_name(info));
        fk_put_count(fk_next_cell(&table), total);
        fk_put_grouped_count(fk_next_cell(&table), total);
        fk_put_plain_words(fk_next_cell(&table), fk_count_name(info));
        if (info->unit) {
            fk_put_string(&table.text, " (");
            fk_put_amount(&table.text, info, total);
            fk_put_byte(&table.text, ')');
        }
        fk_put_string(fk_next_cell(&table), !i && profile->metrics.count > 1 ? "in use" : "");
        fk_put_string(fk_next_cell(&table), fk_meaning_words(info->meaning));
    }
    fk_put_table(&table);
}

static void put_threads(fk_report *report, const fk_profile *profile, size_t limit)
{
    static const fk_table_column columns[] = {{"Thread", NULL, FK_NAME_CELL},
                                              {NULL, "name", FK_TEXT_CELL},
                                              {"Id"},
                                              {NULL, "id", FK_TEXT_CELL},
                                              {"Cost", "total"},
                                              {"%", NULL, FK_SHARE_CELL},
                                              {0}};
    fk_thread_costs threads = fk_rank_threads(profile);
    size_t count = fk_rows_shown(threads.count, limit);
    fk_report_table table = {report, "threads", columns, threads.count - count};
    for (size_t i = 0; i < count; i++) {
        const fk_thread *thread = threads.items[i].thread;
        fk_put_thread_name(fk_next_cell(&table), thread);
        fk_put(fk_next_cell(&table), thread->name);
        fk_put_plain_words(fk_next_cell(&table), thread->id.data);
        fk_put(fk_next_cell(&table), thread->id);
        fk_add_amount(&table, threads.items[i].count);
        fk_put_share(fk_next_cell(&table), threads.items[i].count, fk_total(profile));
    }
    fk_put_table(&table);
    free(threads.items);
}

static void put_diagnostic_fields(fk_report *report, const fk_diagnostic *diagnostic)
{
    fk_open_group(report, NULL, "{}", false);
    fk_put_text_field(report, "kind", fk_text_of(fk_fault_name(diagnostic->fault)));
    fk_put_text_field(report, "severity", fk_text_of(fk_fault_severity(diagnostic->fault)));
    if (diagnostic->share)
        fk_put_count_field(report, "percent", fk_whole(diagnostic->share));
    else
        fk_put_null_field(report, "percent");
    fk_put_text_field(report, "cause", fk_text_of(diagnostic->cause));
    fk_put_text_field(report, "advice", fk_text_of(diagnostic->advice));
    fk_close_group(report);
}

static void put_health(fk_report *report, const fk_profile *profile, bool is_sum)
{
    fk_diagnostics health = fk_find_health(profile);
    fk_buffer words = {0}, sentence = {0};
    fk_put_gap(report);
    fk_put_string(&words, health.count ? "Health:" : "Health: no fault found.");
    fk_put_paragraph(report, &words);

    fk_open_group(report, "health", "[]", false);
    for (size_t i = 0; i < health.count; i++) {
        fk_put_diagnostic(fk_cleared(&sentence), &health.items[i], is_sum);
        fk_put_text_field(report, NULL, fk_buffer_text(&sentence));
        fk_put_string(&words, "- ");
        fk_put_quoted_text(&words, report, fk_buffer_text(&sentence));
        fk_put_paragraph(report, &words);
    }
    fk_close_group(report);

    fk_open_group(report, "diagnostics", "[]", true);
    for (size_t i = 0; i < health.count; i++)
        put_diagnostic_fields(report, &health.items[i]);
    fk_close_group(report);
    fk_buffer_free(&words);
    fk_buffer_free(&sentence);
    fk_diagnostics_free(&health);
}

void fk_put_info(fk_report *report, const fk_profile *profile, size_t threads, bool is_sum)
{
    fk_start_report(report, &fk_main_metric(profile)->info);
    put_summary(report, profile);
    put_metrics(report, profile);
    put_threads(report, profile, threads);
    fk_put_counters(report, profile);
    put_health(report, profile, is_sum);
    fk_end_report(report);
}
