#include "profile/metric.h"

#include "core/hash.h"

#include <inttypes.h>

void fk_set_field(char *field, size_t size, fk_text text)
{
    if (text.length < size)
        snprintf(field, size, "%.*s", FK_SHOW(text));
    else
        snprintf(field, size, "%.*s~%08" PRIx32, FK_SHOW(fk_head(text, size - sizeof "~12345678")),
                 fk_hash(text));
}

static bool are_known_to_differ(const char *a, const char *b)
{
    return *a && *b && strcmp(a, b) != 0;
}

const char *fk_meaning_words(fk_meaning meaning)
{
    static const char *const words[FK_MEANING_COUNT] = {
        [FK_UNSTATED] = "",
        [FK_RUNNING] = "running",
        [FK_WAITING] = "waiting",
        [FK_RUNNING_OR_WAITING] = "running and waiting",
        [FK_ALLOCATED] = "memory allocated",
        [FK_HELD] = "memory held",
        [FK_HELD_AT_PEAK] = "memory held at the peak",
        [FK_LEAKED] = "memory leaked",
        [FK_RESIDENT] = "resident memory",
        [FK_RESIDENT_AT_PEAK] = "resident memory at the peak",
    };
    return words[meaning];
}

static bool refuse_mixing(const char *counted, const char *other, fk_log *log)
{
    return fk_fail(log,
                   "it counts %s, but the other input counts %s; different units cannot be mixed",
                   counted, other);
}

/* perf's clocks are measures of their own, but another format's time spent running goes
 * with them. */
static bool measures_differ(const fk_metric_info *a, const fk_metric_info *b)
{
    bool are_one_clock = a->unit && a->unit == b->unit && !(a->event[0] && b->event[0]) &&
                         a->meaning && a->meaning == b->meaning;
    return are_known_to_differ(a->measure, b->measure) && !are_one_clock;
}

bool fk_check_alike(const fk_metric_info *info, const fk_metric_info *other, fk_purpose purpose,
                    fk_log *log)
{
    bool have_measures = info->measure[0] && other->measure[0];
    bool minds_events = purpose == FK_TO_CHECK || (purpose == FK_TO_COMPARE && !have_measures);
    bool minds_periods = purpose == FK_TO_CHECK || have_measures;
    bool meanings_differ = info->meaning && other->meaning && info->meaning != other->meaning;

    if (measures_differ(info, other) &&
        !(meanings_differ && info->unit && info->unit == other->unit))
        return refuse_mixing(other->measure, info->measure, log);
    if (minds_events && are_known_to_differ(info->event, other->event))
        return refuse_mixing(other->event, info->event, log);
    if (minds_periods && info->is_period && other->counts_samples)
        return refuse_mixing("samples", "periods (--samples changes that)", log);
    if (minds_periods && info->counts_samples && other->is_period)
        return refuse_mixing("periods", "samples", log);
    if (purpose == FK_TO_CHECK && info->period && other->period && info->period != other->period)
        return fk_fail(log,
                       "it has a sample every %g ms, but the other input every %g ms; record both "
                       "at one rate",
                       (double)other->period / 1e6, (double)info->period / 1e6);
    if (meanings_differ)
        return fk_fail(log,
                       "its metric is %s (%s), but the other input's is %s (%s); --metric chooses "
                       "one for all",
                       other->name, fk_meaning_words(other->meaning), info->name,
                       fk_meaning_words(info->meaning));
    return true;
}

bool fk_metric_info_add(fk_metric_info *info, const fk_metric_info *other, fk_purpose purpose,
                        fk_log *log)
{
    if (!fk_check_alike(info, other, purpose, log))
        return false;

    bool has_two_events = are_known_to_differ(info->event, other->event);
    if (!info->name[0] || (!info->measure[0] && (other->measure[0] || other->countname[0])))
        *info = *other;
    info->meaning = info->meaning ? info->meaning : other->meaning;
    info->period = info->period ? info->period : other->period;
    if (has_two_events && (info->unit || info->countname[0])) { /* tracepoints go with anything */
        info->unit = FK_NO_UNIT;
        FK_SET_FIELD(info->countname, FK_TEXT("events"));
    }
    return true;
}
