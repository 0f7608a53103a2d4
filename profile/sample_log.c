/* A sample is a word for its stack, and one with these flags below a short step in time. The flags
 * say what else follows, in their order. */
#include "profile/sample_log.h"

enum {
    HAS_NO_TIME = 1,
    HAS_LONG_STEP = 2,   /* two words */
    HAS_THREAD = 4,      /* one, and if that has HAS_TAGS, one more */
    HAS_SMALL_VALUE = 8, /* one: a whole number */
    HAS_VALUE = 16,      /* four */
    FLAG_BITS = 5,
    MOST_WORDS = 10,
};

#define HAS_TAGS ((uint32_t)1 << 31)

/* A short step is stored plus this, since it may go back. */
#define STEP_BIAS ((uint64_t)1 << (31 - FLAG_BITS))

static uint32_t *put_words(uint32_t *at, const void *value, size_t size)
{
    memcpy(at, value, size);
    return at + size / sizeof *at;
}

static void take_words(fk_sample_cursor *at, void *value, size_t size)
{
    memcpy(value, at->next, size);
    at->next += size / sizeof *at->next;
}

void fk_log_sample(fk_sample_log *log, const fk_sample *sample)
{
    FK_RESERVE(log->words, log->words.count + MOST_WORDS);
    uint32_t *first = log->words.items + log->words.count, *at = first + 2, flags = HAS_NO_TIME;
    if (sample->time != FK_NO_TIME) {
        uint64_t step = (uint64_t)sample->time - log->clock;
        bool is_short = step + STEP_BIAS < 2 * STEP_BIAS;
        flags = is_short ? (uint32_t)(step + STEP_BIAS) << FLAG_BITS : HAS_LONG_STEP;
        at = is_short ? at : put_words(at, &step, sizeof step);
        log->clock += step;
        log->timed_total += sample->value;
    }
    if (sample->thread != log->last.thread || sample->tags != log->last.tags) {
        flags |= HAS_THREAD;
        *at++ = (log->last.thread = sample->thread) | (sample->tags ? HAS_TAGS : 0);
        if ((log->last.tags = sample->tags))
            *at++ = sample->tags;
    }
    if (sample->value != log->last.value) {
        uint64_t whole;
        bool is_small = fk_as_whole(sample->value, &whole) && whole <= UINT32_MAX;
        flags |= is_small ? HAS_SMALL_VALUE : HAS_VALUE;
        at = is_small ? put_words(at, &(uint32_t){(uint32_t)whole}, sizeof(uint32_t))
                      : put_words(at, &sample->value, sizeof sample->value);
        log->last.value = sample->value;
    }
    first[0] = sample->stack;
    first[1] = flags;
    log->words.count += (size_t)(at - first);
    log->count++;
}

bool fk_next_sample(fk_sample_cursor *at)
{
    if (!at->left)
        return false;
    at->left--;
    at->sample.stack = *at->next++;
    uint32_t flags = *at->next++;
    uint64_t step = (flags >> FLAG_BITS) - STEP_BIAS;
    if (flags & HAS_LONG_STEP)
        take_words(at, &step, sizeof step);
    at->sample.time = flags & HAS_NO_TIME ? FK_NO_TIME : (int64_t)(at->clock += step);
    if (flags & HAS_THREAD) {
        uint32_t word = *at->next++;
        at->sample.thread = word & ~HAS_TAGS;
        at->sample.tags = word & HAS_TAGS ? *at->next++ : 0;
    }
    if (flags & HAS_SMALL_VALUE)
        at->sample.value = fk_whole(*at->next++);
    if (flags & HAS_VALUE)
        take_words(at, &at->sample.value, sizeof at->sample.value);
    return true;
}

void fk_shift_samples(fk_sample_log *log, int64_t zero)
{
    log->start -= (uint64_t)zero;
    log->clock -= (uint64_t)zero;
}

void fk_sample_log_free(fk_sample_log *log)
{
    free(log->words.items);
    *log = (fk_sample_log){0};
}
