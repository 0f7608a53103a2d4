#include "collapse/perf/events.h"

#include "profile/sample_type.h"

#include <inttypes.h>

typedef struct tally {
    uint64_t kept, left_out;
    bool has_periods;
} tally;

typedef struct fk_perf_event {
    tally tally;
    char name[sizeof((fk_metric_info *)0)->name];
    char base[sizeof((fk_metric_info *)0)->event]; /* see base_name */
    size_t metric;                                 /* FK_NOWHERE until it has one */
    bool is_decided, is_chosen;
} event;

/* The processor's parts, where it has two kinds of core. */
static bool is_kind_of_core(fk_text unit)
{
    static const char *const starts[] = {"cpu_", "armv8_", "armv9_", "apple_", NULL};
    return fk_any(fk_starts_with, unit, starts);
}

/* One event on both kinds of core is one metric: "cpu_atom/cycles/P" is "cycles:P". */
static fk_text metric_name(fk_text spelling, fk_buffer *room)
{
    fk_text modifiers = spelling, unit = fk_take_until(&modifiers, '/');
    fk_text inside = fk_take_until(&modifiers, '/');
    fk_take_prefix(&modifiers, ":");
    if (!inside.length || !is_kind_of_core(unit))
        return spelling.length ? spelling : FK_TEXT("samples");
    fk_put_format(room, "%.*s%s%.*s", FK_SHOW(inside), modifiers.length ? ":" : "",
                  FK_SHOW(modifiers));
    return fk_buffer_text(room);
}

/* A term that says how to record, and not what. It need not have a value. */
static bool is_setting(fk_text term)
{
    static const char *const settings[] = {
        "inherit", "no-inherit", "overwrite",  "no-overwrite", "percore",    "time", "aux-output",
        "period",  "freq",       "call-graph", "max-stack",    "stack-size", NULL};
    return !term.length || fk_has_byte(term, '=') || fk_any(fk_is, term, settings);
}

/* What an event counts: "cycles" for "cycles:ppp", "cpu/cycles/u" and "cycles/period=40/". */
static fk_text base_name(fk_text spelling)
{
    enum { MOST_MODIFIERS = 5 };
    fk_text name = fk_take_until(&spelling, '/'), inside = fk_take_until(&spelling, '/');
    for (fk_text terms = inside; terms.length;) {
        fk_text term = fk_take_until(&terms, ',');
        bool is_number = fk_starts_with(term, "event=") || fk_starts_with(term, "config=");
        if (is_number || !is_setting(term)) {
            name = is_number ? inside : term;
            break;
        }
    }
    fk_text bare = name;
    bool has_modifiers =
        fk_drop_while(&bare, fk_is_letter).length <= MOST_MODIFIERS && fk_drop_suffix(&bare, ":");
    return has_modifiers ? bare : name;
}

static void name_event(event *self, fk_text spelling)
{
    fk_buffer room = {0};
    fk_text name = metric_name(spelling, &room);
    FK_SET_FIELD(self->name, name);
    FK_SET_FIELD(self->base, spelling.length ? base_name(name) : spelling);
    fk_buffer_free(&room);
}

static bool is_asked_for(const fk_request *request, const event *seen)
{
    fk_buffer room = {0};
    fk_text asked = metric_name(fk_text_of(request->metric), &room);
    char name[sizeof seen->name], base[sizeof seen->base];
    FK_SET_FIELD(name, asked);
    FK_SET_FIELD(base, asked);
    fk_buffer_free(&room);
    return fk_is_in_any_case(fk_text_of(seen->name), name) ||
           fk_is_in_any_case(fk_text_of(seen->base), base);
}

/* The format's state starts with an fk_perf_events. */
static fk_perf_seen *seen_in_file(const fk_reader *reader)
{
    return &((fk_perf_events *)reader->file_state)->seen;
}

static const char *first_event(const fk_reader *reader, const fk_perf_events *events)
{
    return events->seen.first ? events->seen.first : seen_in_file(reader)->first;
}

/* The first event in the input is the one to keep, whichever thread meets it. */
static bool is_first(const fk_perf_event_chooser *self, const char *name)
{
    fk_perf_seen *file = seen_in_file(self->reader);
    fk_await_earlier_blocks(&self->reader->source);
    pthread_mutex_lock(self->reader->state_lock);
    if (!first_event(self->reader, self->shared))
        file->first = fk_copy_string(fk_text_of(name));
    bool is_same = strcmp(first_event(self->reader, self->shared), name) == 0;
    pthread_mutex_unlock(self->reader->state_lock);
    return is_same;
}

static bool is_kept(const fk_perf_event_chooser *self, event *seen, bool is_tracepoint)
{
    const fk_request *request = self->reader->stacks.request;
    const char *filter = self->shared->filter;
    fk_text spelling = fk_table_key(seen);
    if (!request->metric && (!spelling.length || (is_tracepoint && !filter)))
        return true;
    if (!seen->is_decided)
        seen->is_chosen = request->metric ? is_asked_for(request, seen)
                          : filter ? fk_is(spelling, filter) || strcmp(seen->name, filter) == 0
                                   : is_first(self, seen->name);
    seen->is_decided = true;
    return seen->is_chosen;
}

size_t fk_choose_event(fk_perf_event_chooser *self, fk_text spelling, bool is_tracepoint,
                       bool has_period)
{
    fk_builder *stacks = &self->reader->stacks;
    if (!self->last || !fk_equal(fk_table_key(self->last), spelling))
        self->last = FK_TABLE_ENTRY(&self->seen, spelling, event);
    event *seen = self->last;
    if (!seen->name[0]) {
        name_event(seen, spelling);
        seen->metric = FK_NOWHERE;
    }
    bool keeps = self->was_kept = is_kept(self, seen, is_tracepoint);
    seen->tally.kept += keeps;
    seen->tally.left_out += !keeps;
    seen->tally.has_periods |= has_period;

    /* Events that are filtered out are no metrics. Others are, if only to be listed. */
    const fk_request *request = stacks->request;
    bool is_filtered_out = !keeps && self->shared->filter && !request->metric;
    bool is_read = keeps || (request->metrics != FK_MAIN_METRIC && !is_filtered_out);
    if (seen->metric == FK_NOWHERE && (is_read || request->metric)) {
        fk_metric_info info = {0};
        memcpy(info.name, seen->name, sizeof info.name);
        seen->metric = fk_add_metric(stacks, &info);
    }
    return is_read ? seen->metric : FK_NOWHERE;
}

static void add_tally(tally *sum, const tally *more)
{
    sum->kept += more->kept;
    sum->left_out += more->left_out;
    sum->has_periods |= more->has_periods;
}

static void add_tallies(fk_table *sums, const fk_table *more)
{
    FK_EACH(const event, seen, more) {
        event *sum = FK_TABLE_ENTRY(sums, fk_table_key(seen), event);
        memcpy(sum->name, seen->name, sizeof sum->name);
        memcpy(sum->base, seen->base, sizeof sum->base);
        add_tally(&sum->tally, &seen->tally);
    }
}

void fk_share_events(fk_perf_event_chooser *self)
{
    pthread_mutex_lock(self->reader->state_lock);
    add_tallies(&seen_in_file(self->reader)->tallies, &self->seen);
    pthread_mutex_unlock(self->reader->state_lock);
    fk_table_free(&self->seen);
}

bool fk_keep_events(fk_perf_events *events, const fk_perf_seen *file, bool is_counted)
{
    if (file->first)
        events->seen.first = fk_copy_string(fk_text_of(file->first));
    events->seen.is_quiet = file->is_quiet;
    if (is_counted)
        add_tallies(&events->seen.tallies, &file->tallies);
    return events->seen.first || events->filter || events->is_asked_for;
}

/* A sample's period is how much of the event has passed since the last. */
static void name_unit(fk_metric_info *info)
{
    static const char *const clocks[] = {"cpu-clock", "task-clock", "offcpu-time",
                                         "sched:sched_stat_runtime", NULL};
    if (fk_any(fk_is, fk_text_of(info->event), clocks))
        info->unit = FK_NANOSECONDS;
    else
        FK_SET_FIELD(info->countname, fk_text_of(info->event[0] ? info->event : "events"));
}

static void describe(const fk_reader *reader, const fk_perf_events *events, fk_metric_info *info)
{
    const fk_request *request = reader->stacks.request;
    tally sum = {0};
    const fk_perf_seen *file = seen_in_file(reader);
    const char *first = first_event(reader, events);
    FK_EACH(const event, seen, &file->tallies) {
        if (strcmp(seen->name, info->name) == 0) {
            add_tally(&sum, &seen->tally);
            if (seen->base[0])
                memcpy(info->event, seen->base, sizeof info->event);
        }
    }
    if (!sum.kept && !sum.left_out) /* it is no event, and was described by whoever added it */
        return;
    /* Tracepoints that are kept unasked are added to anything. */
    bool goes_with_anything = sum.kept && !request->metric && !events->filter &&
                              !(first && strcmp(first, info->name) == 0);
    FK_SET_FIELD(info->measure, fk_text_of(events->counts_samples ? "samples"
                                           : goes_with_anything   ? ""
                                                                  : info->event));
    info->is_period = sum.has_periods && !events->counts_samples;
    info->counts_samples = !info->is_period;
    if (info->is_period && !reader->compat)
        name_unit(info);
    if (info->measure[0])
        info->meaning = fk_is(fk_text_of(info->event), "offcpu-time")
                            ? FK_WAITING
                            : fk_usual_meaning(fk_text_of(info->event));
    info->is_asked_for = sum.kept && request->metric;
    info->is_default = sum.kept && !request->metric;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const fk_metric *)a)->info.name, ((const fk_metric *)b)->info.name);
}

/* The default is the sum of all that were kept, if there are several. */
static void add_up_defaults(fk_reader *reader)
{
    fk_profile *profile = reader->stacks.profile;
    fk_metric sum = {.info = {.is_default = true, .counts_samples = true}};
    fk_buffer name = {0};
    for (size_t i = 0; i < profile->metrics.count; i++) {
        fk_metric *part = &profile->metrics.items[i];
        if (!part->info.is_default)
            continue;
        part->info.is_default = false;
        fk_put_format(&name, "%s%s", name.length ? "+" : "", part->info.name);
        if (part->info.measure[0])
            FK_SET_FIELD(sum.info.measure, fk_text_of(part->info.measure));
        sum.info.is_period |= part->info.is_period;
        if (!fk_metric_add(&sum, part))
            fk_reader_fail(reader, FK_TOTAL_TOO_LARGE);
    }
    FK_SET_FIELD(sum.info.name, fk_buffer_text(&name));
    sum.info.counts_samples = !sum.info.is_period;
    if (sum.info.is_period && !reader->compat)
        name_unit(&sum.info);
    FK_PUSH(profile->metrics, sum);
    fk_buffer_free(&name);
}

static void refuse_if_all_left_out(fk_reader *reader, const fk_perf_events *events)
{
    tally sum = {0};
    FK_EACH(const event, seen, &seen_in_file(reader)->tallies)
        add_tally(&sum, &seen->tally);
    if (sum.left_out && !sum.kept)
        fk_reader_fail(reader, "it has no samples of %s, which is the event that is summed",
                       events->filter ? events->filter : first_event(reader, events));
}

void fk_describe_events(fk_reader *reader, const fk_perf_events *events)
{
    fk_profile *profile = reader->stacks.profile;
    const fk_request *request = reader->stacks.request;
    seen_in_file(reader)->is_quiet = request->metric || request->metrics == FK_ALL_METRICS;
    FK_SORT(profile->metrics, by_name); /* threads met them in any order */
    if (reader->options->keeps_going && !request->metric)
        refuse_if_all_left_out(reader, events);
    size_t defaults = 0;
    for (size_t i = 0; i < profile->metrics.count; i++) {
        describe(reader, events, &profile->metrics.items[i].info);
        defaults += profile->metrics.items[i].info.is_default;
    }
    if (defaults > 1)
        add_up_defaults(reader);
    if (!defaults && !request->metric && profile->metrics.items[0].info.name[0])
        FK_PUSH(profile->metrics, (fk_metric){.info = {"nothing", .is_default = true}});
}

static void list_event(fk_buffer *list, fk_text spelling, uint64_t samples)
{
    enum { LONG_ENOUGH = 300 };
    char name[sizeof((event *)0)->name];
    FK_SET_FIELD(name, spelling);
    if (samples && spelling.length && list->length < LONG_ENOUGH)
        fk_put_format(list, "%s%s (%" PRIu64 " sample%s)", list->length ? ", " : "", name, samples,
                      fk_plural(samples));
}

void fk_report_events(fk_perf_events *events, fk_log *log)
{
    fk_buffer kept = {0}, left_out = {0};
    fk_table_sort(&events->seen.tallies);
    const char *one_kept = NULL;
    bool is_mixed = false;
    FK_EACH(const event, seen, &events->seen.tallies) {
        list_event(&kept, fk_table_key(seen), seen->tally.kept);
        list_event(&left_out, fk_table_key(seen), seen->tally.left_out);
        if (!seen->tally.kept || !fk_table_key(seen).length)
            continue;
        one_kept = one_kept ? one_kept : seen->name;
        is_mixed |= strcmp(one_kept, seen->name) != 0;
    }
    if (left_out.length && !events->seen.is_quiet)
        fk_warn(log, "kept %s and left out %s; --metric or --event-filter chooses the event",
                kept.length ? fk_buffer_string(&kept) : "nothing", fk_buffer_string(&left_out));
    else if (is_mixed && events->seen.first && !events->seen.is_quiet)
        fk_warn(log, "added up %s, though they count different things; --metric chooses one",
                fk_buffer_string(&kept));
    fk_buffer_free(&kept);
    fk_buffer_free(&left_out);
}

void fk_perf_seen_free(fk_perf_seen *seen)
{
    free(seen->first);
    fk_table_free(&seen->tallies);
}
