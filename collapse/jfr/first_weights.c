#include "collapse/jfr/first_weights.h"

typedef struct thread {
    uint64_t before; /* what it had allocated at the start, if the statistics say */
    bool is_new;     /* it started during the recording */
    bool is_settled; /* its first sample was in an earlier chunk */

    const char *first; /* where its first sample's weight is, in this chunk */
    int64_t first_time;
    uint64_t first_weight;
} thread;

/* Of the samples that are no thread's first. */
typedef struct later_weights {
    fk_count sum;
    uint64_t count, greatest;
} later_weights;

static thread *thread_of(jfr_first_weights *self, jfr_value id)
{
    return FK_MAP_ENTRY(&self->threads, FK_KEY(id.number), thread);
}

static later_weights find_first_samples(jfr_first_weights *self, const jfr_chunk *chunk)
{
    later_weights later = {0};
    const jfr_type *type = fk_jfr_type_named(chunk, JFR_ALLOCATION_SAMPLE);
    fk_text events = fk_jfr_events(chunk);
    for (jfr_record sample; fk_jfr_find_event(chunk, &events, type, &sample);) {
        thread *of = thread_of(self, sample.of[JFR_THREAD]);
        int64_t time = fk_jfr_time_of(chunk, &sample);
        uint64_t weight = sample.of[JFR_WEIGHT].number;
        bool had_one = of->first || of->is_settled;
        if (!of->is_settled && (!of->first || time < of->first_time)) {
            of->first = sample.of[JFR_WEIGHT].start;
            of->first_time = time;
            FK_SWAP(of->first_weight, weight);
        }
        if (had_one)
            later = (later_weights){later.sum + weight, later.count + 1,
                                    FK_MAX(later.greatest, weight)};
    }
    return later;
}

/* The JDK's own settings have each thread's total written as a chunk begins. */
static void read_statistics(jfr_first_weights *self, const jfr_chunk *chunk)
{
    enum { SECOND = 1000000000 };
    const jfr_type *type = fk_jfr_type_named(chunk, "jdk.ThreadAllocationStatistics");
    fk_text events = fk_jfr_events(chunk);
    int64_t earliest = INT64_MAX;
    for (jfr_record total; fk_jfr_find_event(chunk, &events, type, &total);)
        earliest = FK_MIN(earliest, fk_jfr_time_of(chunk, &total));
    if ((fk_count)earliest - chunk->start_nanoseconds > FK_MIN(chunk->nanoseconds / 2, SECOND))
        return;
    events = fk_jfr_events(chunk);
    for (jfr_record total; fk_jfr_find_event(chunk, &events, type, &total);)
        if (fk_jfr_time_of(chunk, &total) == earliest)
            thread_of(self, total.of[JFR_SUBJECT])->before = total.of[JFR_ALLOCATED].number;
}

static void read_thread_starts(jfr_first_weights *self, const jfr_chunk *chunk)
{
    const jfr_type *type = fk_jfr_type_named(chunk, "jdk.ThreadStart");
    fk_text events = fk_jfr_events(chunk);
    for (jfr_record start; fk_jfr_find_event(chunk, &events, type, &start);)
        thread_of(self, start.of[JFR_SUBJECT])->is_new = true;
}

void fk_jfr_find_first_weights(jfr_first_weights *self, const jfr_chunk *chunk)
{
    if (chunk->starts_recording) {
        fk_map_free(&self->threads);
        read_statistics(self, chunk);
    }
    for (size_t i = 0; i < fk_map_count(&self->threads); i++) {
        thread *of = FK_MAP_AT(&self->threads, i, thread);
        of->is_settled |= of->first != NULL;
        of->first = NULL;
    }
    read_thread_starts(self, chunk);

    /* Without statistics, a first weight that is far above all later ones becomes their mean. */
    later_weights later = find_first_samples(self, chunk);
    for (size_t i = 0; i < fk_map_count(&self->threads); i++) {
        thread *of = FK_MAP_AT(&self->threads, i, thread);
        if (of->before && of->first_weight >= of->before)
            of->first_weight -= of->before;
        else if (!of->is_new && later.count && of->first_weight / 2 > later.greatest)
            of->first_weight = (uint64_t)(later.sum / later.count);
    }
}

uint64_t fk_jfr_weight_within(const jfr_first_weights *self, const jfr_record *sample)
{
    const thread *of = FK_MAP_FIND(&self->threads, FK_KEY(sample->of[JFR_THREAD].number), thread);
    return of && of->first == sample->of[JFR_WEIGHT].start ? of->first_weight
                                                           : sample->of[JFR_WEIGHT].number;
}
