#include "profile/samples.h"

/* The count that one nanosecond is. */
static fk_count nanosecond(const fk_metric_info *info)
{
    return (int64_t)FK_ONE / fk_unit_nanoseconds(info->unit);
}

int64_t fk_sample_length(const fk_metric_info *info, fk_count value)
{
    uint64_t whole;
    if (!info->is_span)
        return 0;
    fk_count length = fk_as_whole(value, &whole) ? (fk_count)whole * fk_unit_nanoseconds(info->unit)
                                                 : value / nanosecond(info);
    return (int64_t)FK_MIN(length, FK_MAX_TIME);
}

fk_count fk_sample_within(const fk_metric_info *info, const fk_sample *sample, int64_t since,
                          int64_t until)
{
    if (!info->is_span)
        return sample->time >= since && sample->time < until ? sample->value : 0;
    if (sample->time >= since &&
        sample->value < ((fk_count)until - sample->time) * nanosecond(info))
        return sample->value; /* as most are, which spares a division */
    fk_count length = fk_sample_length(info, sample->value);
    fk_count from = FK_MAX((fk_count)since - sample->time, 0), to = (fk_count)until - sample->time;
    if (to <= 0 || from > length)
        return 0;
    return (to > length ? sample->value : to * nanosecond(info)) - from * nanosecond(info);
}

/* Fields are kept with a NUL after each, and so end at their first. */
static void put_field(fk_buffer *out, fk_text text)
{
    fk_put(out, fk_head(text, fk_find_byte(text, '\0')));
    fk_put_byte(out, '\0');
}

void fk_put_tag(fk_buffer *tags, fk_tag tag)
{
    put_field(tags, tag.key);
    put_field(tags, tag.value);
    fk_put_string(tags, tag.is_number ? "#" : "");
    put_field(tags, tag.unit);
}

fk_tag fk_take_tag(fk_text *tags)
{
    fk_tag tag = {.key = fk_take_until(tags, '\0')};
    tag.value = fk_take_until(tags, '\0');
    tag.is_number = fk_take_prefix(tags, "#");
    tag.unit = fk_take_until(tags, '\0');
    return tag;
}

fk_thread *fk_threads_entry(fk_threads *threads, const fk_thread *like)
{
    fk_buffer *key = fk_cleared(&threads->key);
    put_field(key, like->id);
    put_field(key, like->name);
    put_field(key, like->process_id);
    put_field(key, like->process_name);
    fk_thread *thread = FK_TABLE_ENTRY(&threads->by_key, fk_buffer_text(key), fk_thread);
    if (!thread->number) {
        FK_PUSH(threads->list, thread);
        fk_text fields = fk_table_key(thread);
        thread->number = (uint32_t)threads->list.count;
        thread->id = fk_take_until(&fields, '\0');
        thread->name = fk_take_until(&fields, '\0');
        thread->process_id = fk_take_until(&fields, '\0');
        thread->process_name = fk_take_until(&fields, '\0');
    }
    return thread;
}

void fk_put_thread_name(fk_buffer *out, const fk_thread *thread)
{
    if (thread->name.length)
        fk_put(out, thread->name);
    else if (thread->id.length)
        fk_put_format(out, "tid %s", thread->id.data);
    else
        fk_put_string(out, "[unnamed]");
}

void fk_threads_free(fk_threads *threads)
{
    fk_table_free(&threads->by_key);
    free(threads->list.items);
    fk_buffer_free(&threads->key);
    *threads = (fk_threads){0};
}

fk_reading fk_counter_peak(const fk_counter *counter)
{
    fk_reading peak = counter->items[0];
    for (size_t i = 1; i < counter->count; i++)
        peak = counter->items[i].value > peak.value ? counter->items[i] : peak;
    return peak;
}

fk_unit fk_counter_unit(const fk_counter *counter)
{
    static const char *const words[] = {"mem",  "Mem",       "byte", "Byte",     "heap",
                                        "Heap", "allocated", "rss",  "resident", NULL};
    return fk_any(fk_contains, fk_table_key(counter), words) ? FK_BYTES : FK_NO_UNIT;
}

void fk_counters_free(fk_table *counters)
{
    FK_EACH(fk_counter, counter, counters)
        free(counter->items);
    fk_table_free(counters);
}
