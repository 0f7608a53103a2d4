#include "profile/select.h"

#include "profile/edit.h"
#include "profile/pooling.h"

/* How much of a list of names an error gives. */
enum { LONG_ENOUGH = 600 };

static bool parse_instant(const fk_option *option, const char *value, void *field, fk_log *log)
{
    /* A suffix comes before any that it ends with. */
    static const struct {
        const char *suffix;
        int64_t nanoseconds;
    } units[] = {{"%", 1},
                 {"ns", 1},
                 {"us", 1000},
                 {"ms", 1000000},
                 {"s", 1000000000},
                 {"min", 60000000000},
                 {"h", 3600000000000},
                 {"", 1000000000}};
    fk_text text = fk_trim(fk_text_of(value));
    fk_text suffix = fk_drop_suffix(&text, "%") ? FK_TEXT("%") : fk_drop_while(&text, fk_is_letter);
    fk_instant instant = {value, .is_percent = fk_is(suffix, "%")};
    bool is_number = fk_parse_number(fk_trim(text), &instant.amount) && instant.amount >= 0;
    for (size_t i = 0; is_number && i < FK_COUNT_OF(units); i++) {
        fk_count most = fk_whole(instant.is_percent ? 100 : FK_MAX_TIME) / units[i].nanoseconds;
        if (fk_is_in_any_case(suffix, units[i].suffix) && instant.amount <= most) {
            instant.amount *= units[i].nanoseconds;
            *(fk_instant *)field = instant;
            return true;
        }
    }
    return fk_refuse_value(option, value, "a time, such as 1.5, 1.5s, 305ms or 75%", log);
}

#define FIELD(name) offsetof(fk_request, name)

const fk_option fk_request_option_table[] = {
    {"metric", FK_STRING, FIELD(metric), "NAME",
     "which of the input's measures to use: a perf event, heaptrack's peak or leaked, and so on"},
    {"since", FK_PARSED, FIELD(since), "TIME",
     "keep the samples from this long after a file's first: 1.5, 1.5s, 305ms or 75%",
     .parse = parse_instant},
    {"until", FK_PARSED, FIELD(until), "TIME", "keep the samples before this time",
     .parse = parse_instant},
    {"only-thread", FK_PARSED, FIELD(threads), "REGEX", "keep the threads whose name or id matches",
     FK_REPEATABLE, .parse = fk_parse_pattern},
    {"only-process", FK_PARSED, FIELD(processes), "REGEX",
     "keep the processes whose name or id matches", FK_REPEATABLE, .parse = fk_parse_pattern},
    {"by-thread", FK_FLAG, FIELD(by_thread), NULL, "start stacks with the thread's name"},
    {0},
};

bool fk_asks_for_metric(const fk_request *request, const char *name)
{
    return request->metric && fk_is_in_any_case(fk_text_of(request->metric), name);
}

/* How well a metric suits the request, from 0 for not at all. */
static int suitability(const fk_request *request, const fk_metric_info *info)
{
    if (!request->metric)
        return info->is_default ? 2 : 1;
    if (strcmp(request->metric, info->name) == 0)
        return 2;
    return info->is_asked_for || fk_asks_for_metric(request, info->name);
}

static bool refuse_metric(const fk_profile *profile, const char *asked, bool is_ambiguous,
                          fk_log *log)
{
    fk_buffer list = {0};
    for (size_t i = 0; i < profile->metrics.count && list.length < LONG_ENOUGH; i++)
        fk_put_format(&list, "%s%s", i ? ", " : "", profile->metrics.items[i].info.name);
    fk_set_error(log, "%s \"%s\"; it has %s",
                 is_ambiguous ? "several metrics go by the name" : "there is no metric", asked,
                 fk_buffer_string(&list));
    fk_buffer_free(&list);
    return false;
}

static bool choose_metric(fk_profile *profile, const fk_request *request, fk_log *log)
{
    size_t best = 0, equals = 0;
    int most = 0;
    for (size_t i = 0; i < profile->metrics.count; i++) {
        int suits = suitability(request, &profile->metrics.items[i].info);
        equals = suits > most ? 0 : equals + (suits == most);
        best = suits > most ? i : best;
        most = FK_MAX(most, suits);
    }
    if (request->metric && (!most || equals))
        return refuse_metric(profile, request->metric, most > 0, log);
    for (; best; best--)
        FK_SWAP(profile->metrics.items[best], profile->metrics.items[best - 1]);
    return true;
}

static bool check_timed(const fk_profile *profile, fk_log *log)
{
    const fk_metric *metric = fk_main_metric(profile);
    if (fk_is_level(&metric->info))
        return fk_fail(log,
                       "the metric %s does not add up over time, so --since and --until do not "
                       "apply to it",
                       metric->info.name);
    return (profile->extent.is_known && fk_metric_is_timed(metric)) ||
           fk_fail(log, "it has no times%s, which --since and --until need",
                   profile->extent.is_known && metric->samples.count
                       ? " for some or all of its samples"
                       : "");
}

/* Returns whether one of them had counts. */
static bool drop_other_metrics(fk_profile *profile, const fk_request *request)
{
    bool had_counts = false;
    for (size_t i = profile->metrics.count; i-- > 1;) {
        const fk_metric *metric = &profile->metrics.items[i];
        if (request->metrics >= (profile->is_change ? FK_ALL_METRICS : FK_OTHER_METRICS_TOO) &&
            (!fk_selects_time(request) || fk_metric_is_timed(metric)))
            continue;
        had_counts |= metric->column.total > 0;
        fk_profile_drop_metric(profile, i);
    }
    return had_counts;
}

static int by_time(const void *first, const void *second)
{
    const fk_reading *a = first, *b = second;
    return a->time != b->time ? FK_COMPARE(a->time, b->time) : FK_COMPARE(a->value, b->value);
}

static void count_from_first_sample(fk_profile *profile)
{
    int64_t first = profile->extent.first;
    for (size_t i = 0; i < profile->metrics.count; i++)
        fk_shift_samples(&profile->metrics.items[i].samples, first);
    FK_EACH(fk_counter, counter, &profile->counters) {
        for (size_t n = 0; n < counter->count; n++)
            counter->items[n].time -= first;
        FK_SORT(*counter, by_time);
    }
    profile->extent.first = 0;
    profile->extent.last -= first;
}

/* Rounded up, since times are whole nanoseconds. */
static int64_t time_of(const fk_instant *instant, int64_t length)
{
    fk_count time = instant->is_percent
                        ? fk_count_scale(fk_whole((uint64_t)length), instant->amount, fk_whole(100))
                        : instant->amount;
    return (int64_t)((time + FK_ONE - 1) / FK_ONE);
}

static void clip_metric(fk_metric *metric, int64_t since, int64_t until)
{
    metric->column.counts.count = 0;
    metric->column.total = 0;
    fk_sample_log kept = {0};
    for (fk_sample_cursor at = fk_first_sample(&metric->samples); fk_next_sample(&at);) {
        fk_sample sample = at.sample;
        if (sample.time == FK_NO_TIME ||
            !(sample.value = fk_sample_within(&metric->info, &sample, since, until)))
            continue;
        sample.time = FK_MAX(sample.time, since);
        fk_column_add(&metric->column, sample.stack, sample.value);
        fk_log_sample(&kept, &sample);
    }
    fk_sample_log_free(&metric->samples);
    metric->samples = kept;
}

/* A counter keeps its level until its next reading, so the last before the range moves to its
 * start. */
static void clip_counter(fk_counter *counter, int64_t since, int64_t until)
{
    size_t kept = 0;
    for (size_t i = 0; i < counter->count && counter->items[i].time < until; i++) {
        fk_reading reading = counter->items[i];
        if (i + 1 == counter->count || counter->items[i + 1].time > since || reading.time >= since)
            counter->items[kept++] = (fk_reading){FK_MAX(reading.time, since), reading.value};
    }
    counter->count = kept;
}

static bool keep_range(fk_profile *profile, const fk_request *request, fk_log *log)
{
    int64_t length = profile->extent.last;
    const fk_instant *end = &request->until;
    bool is_to_the_end = !end->text || (end->is_percent && end->amount == fk_whole(100));
    int64_t since = time_of(&request->since, length);
    int64_t until = is_to_the_end ? INT64_MAX : time_of(end, length);
    if (request->since.text && since >= until && length)
        return fk_fail(log, "--since %s is not before --until %s", request->since.text, end->text);

    for (size_t i = 0; i < profile->metrics.count; i++)
        clip_metric(&profile->metrics.items[i], since, until);
    FK_EACH(fk_counter, counter, &profile->counters)
        clip_counter(counter, since, until);
    profile->extent.first = FK_MIN(since, length);
    profile->extent.last = FK_MIN(until, length);
    return true;
}

static bool has_processes(const fk_threads *threads)
{
    for (size_t i = 0; i < threads->list.count; i++)
        if (threads->list.items[i]->process_id.length ||
            threads->list.items[i]->process_name.length)
            return true;
    return false;
}

bool fk_select(fk_profile *profile, const fk_request *request, fk_log *log)
{
    bool selects_time = fk_selects_time(request);
    if (!choose_metric(profile, request, log) || (selects_time && !check_timed(profile, log)))
        return false;
    if (fk_has_patterns(&request->threads) && !profile->threads.list.count)
        return fk_fail(log, "it does not say which thread ran what, which --only-thread needs");

    if (fk_has_patterns(&request->processes) && !has_processes(&profile->threads))
        return fk_fail(log, "it does not say which process ran what, which --only-process needs");
    if (request->by_thread && fk_stack_count(profile) && !profile->threads.list.count)
        return fk_fail(log, "it does not say which thread ran what, which --by-thread needs");

    bool has_strays = drop_other_metrics(profile, request);
    count_from_first_sample(profile);
    if (selects_time && !keep_range(profile, request, log))
        return false;
    if (request->samples == FK_UNTIMED_SAMPLES)
        fk_forget_times(profile);
    for (size_t i = 0; i < profile->metrics.count && request->samples == FK_NO_SAMPLES; i++)
        fk_sample_log_free(&profile->metrics.items[i].samples);
    if (has_strays || selects_time)
        fk_profile_drop_empty_stacks(profile);
    return true;
}

bool fk_check_selected_threads(const fk_profile *profile, const fk_request *request, fk_log *log)
{
    const fk_threads *threads = &profile->threads;
    for (size_t i = 0; i < threads->list.count; i++)
        if (!threads->list.items[i]->is_left_out)
            return true;

    bool is_of_processes = fk_has_patterns(&request->processes);
    fk_table names = {0};
    fk_buffer text = {0};
    for (size_t i = 0; i < threads->list.count; i++) {
        fk_thread thread = *threads->list.items[i];
        if (is_of_processes)
            thread = (fk_thread){thread.process_id, thread.process_name.length ? thread.process_name
                                                                               : thread.process_id};
        fk_put_thread_name(fk_cleared(&text), &thread);
        fk_thread *least = FK_TABLE_ENTRY(&names, fk_buffer_text(&text), fk_thread);
        *least = least->id.data && fk_compare(least->id, thread.id) < 0 ? *least : thread;
    }
    fk_table_sort(&names);
    text.length = 0;
    FK_EACH(const fk_thread, thread, &names) {
        if (text.length > LONG_ENOUGH) {
            fk_put_string(&text, " and more");
            break;
        }
        fk_put_format(&text, "%s%.100s", text.length ? ", " : "", fk_table_key(thread).data);
        if (thread->name.length && thread->id.length && thread->name.data != thread->id.data)
            fk_put_format(&text, " (%.40s)", thread->id.data);
    }
    bool ok =
        !threads->list.count ||
        fk_fail(
            log, "%s; there are %s",
            !is_of_processes ? "no thread matches --only-thread"
            : fk_has_patterns(&request->threads)
                ? "no process that matches --only-process has a thread that matches --only-thread"
                : "no process matches --only-process",
            fk_buffer_string(&text));
    fk_table_free(&names);
    fk_buffer_free(&text);
    return ok;
}

void fk_request_free(fk_request *request)
{
    fk_patterns_free(&request->threads);
    fk_patterns_free(&request->processes);
}
