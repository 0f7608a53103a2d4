#include "profile/pooling.h"

#include "core/index.h"

/* How many grains the time so far is cut into, at first and at the least. */
enum { MOST_GRAINS = 2500, FEWEST_GRAINS = 25 };

/* Of the lengths that buckets have, those that divide all longer ones: 1, 5, 10, 50 and so on. */
static int64_t next_grain(int64_t grain)
{
    int64_t digit = grain;
    while (digit >= 10)
        digit /= 10;
    return digit == 1 ? grain * 5 : digit == 5 ? grain * 2 : 1;
}

/* The samples of one grain of time, added up by stack and thread. */
typedef struct {
    FK_ARRAY(fk_sample) sums;
    fk_index index;
} pool;

static void add(pool *self, const fk_sample *sample)
{
    uint32_t hash = fk_hash_pair((uint64_t)sample->tags << 32 | sample->thread,
                                 (uint64_t)sample->stack * 0x10001);
    fk_probe probe = fk_index_probe(&self->index, hash);
    for (uint32_t id; fk_probe_next(&probe, &id);) {
        fk_sample *sum = &self->sums.items[id];
        if (sum->stack == sample->stack && sum->thread == sample->thread &&
            sum->tags == sample->tags) {
            sum->value += sample->value;
            return;
        }
    }
    fk_index_insert(&self->index, hash, self->sums.count);
    FK_PUSH(self->sums, *sample);
}

static void drain(pool *self, fk_sample_log *into)
{
    for (size_t i = 0; i < self->sums.count; i++)
        fk_log_sample(into, &self->sums.items[i]);
    self->sums.count = 0;
    fk_index_free(&self->index);
}

static void pool_by_grain(fk_sample_log *log, const fk_extent *extent)
{
    fk_sample_log pooled = {0};
    pool self = {0};
    for (fk_sample_cursor at = fk_first_sample(log); fk_next_sample(&at);) {
        fk_sample sample = at.sample;
        if (sample.time != FK_NO_TIME)
            sample.time -= (sample.time - extent->first) % extent->grain;
        if (self.sums.count && self.sums.items[0].time != sample.time)
            drain(&self, &pooled);
        add(&self, &sample);
    }
    drain(&self, &pooled);
    free(self.sums.items);
    fk_sample_log_free(log);
    *log = pooled;
}

void fk_pool_samples(fk_sample_log *log, fk_extent *extent)
{
    int64_t length = extent->last - extent->first;
    while (extent->grain <= length / MOST_GRAINS)
        extent->grain = next_grain(extent->grain);
    pool_by_grain(log, extent);
    while (log->count > FK_POOLED_SAMPLES && next_grain(extent->grain) <= length / FEWEST_GRAINS) {
        extent->grain = next_grain(extent->grain);
        pool_by_grain(log, extent);
    }
    log->pooled_count = log->count;
}

/* Thread N becomes threads[N], unless that is NULL. */
static void pool_without_times(fk_sample_log *log, const uint32_t *threads)
{
    pool self = {0};
    for (fk_sample_cursor at = fk_first_sample(log); fk_next_sample(&at);) {
        fk_sample sample = at.sample;
        sample.time = FK_NO_TIME;
        sample.thread = threads ? threads[sample.thread] : sample.thread;
        add(&self, &sample);
    }
    fk_sample_log_free(log);
    drain(&self, log);
    free(self.sums.items);
    log->pooled_count = log->count;
}

void fk_forget_times(fk_profile *profile)
{
    fk_threads named = {0};
    uint32_t *numbers = fk_alloc_zeroed(profile->threads.list.count + 1, sizeof *numbers);
    for (size_t i = 0; i < profile->threads.list.count; i++) {
        const fk_thread *old = profile->threads.list.items[i];
        size_t known = named.list.count;
        fk_thread *thread = fk_threads_entry(
            &named, &(fk_thread){.name = old->name, .process_name = old->process_name});
        thread->is_left_out = old->is_left_out && (thread->number > known || thread->is_left_out);
        numbers[old->number] = thread->number;
    }
    for (size_t i = 0; i < profile->metrics.count; i++) {
        pool_without_times(&profile->metrics.items[i].samples, numbers);
        profile->metrics.items[i].info.is_pooled = true;
    }
    free(numbers);
    fk_threads_free(&profile->threads);
    profile->threads = named;
    fk_counters_free(&profile->counters);
}

void fk_pool_untimed_samples(fk_profile *profile)
{
    for (size_t i = 0; i < profile->metrics.count; i++) {
        fk_sample_log *log = &profile->metrics.items[i].samples;
        if (log->count > 2 * log->pooled_count)
            pool_without_times(log, NULL);
    }
}
