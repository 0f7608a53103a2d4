/* A counter is a level of its process, whichever thread logs it, so threads are never added up.
 * While a file is read, a counter goes by its name, a line break and its pid. */
#include "collapse/chrome/trace.h"

#include <inttypes.h>

typedef struct counter_maximum {
    fk_count value;
    int64_t time;
    uint64_t samples;
} counter_maximum;

static bool is_visible(char c)
{
    return (unsigned char)c >= ' ' && c != 0x7F;
}

void fk_trace_put_on_one_line(fk_buffer *out, fk_text text)
{
    for (;;) {
        fk_put(out, fk_take_while(&text, is_visible));
        if (!fk_take(&text, 1).length)
            return;
        fk_put_byte(out, ' ');
    }
}

static void note_maximum(fk_table *maxima, fk_text name, counter_maximum more)
{
    counter_maximum *maximum = FK_TABLE_ENTRY(maxima, name, counter_maximum);
    uint64_t samples = maximum->samples + more.samples;
    if (!maximum->samples || more.value > maximum->value)
        *maximum = more;
    maximum->samples = samples;
}

void fk_trace_merge_counters(fk_table *maxima, const fk_table *later)
{
    FK_EACH(const counter_maximum, maximum, later)
        note_maximum(maxima, fk_table_key(maximum), *maximum);
}

void fk_trace_add_counters(fk_reader *reader, const trace_event *event, fk_table *maxima)
{
    for (size_t i = 0; i < event->counter_count; i++) {
        const trace_counter *counter = &event->counters[i];
        fk_buffer *name = fk_cleared(&reader->scratch);
        fk_trace_put_on_one_line(name, event->name);
        if (event->id.length) {
            fk_put_byte(name, '[');
            fk_trace_put_on_one_line(name, event->id);
            fk_put_byte(name, ']');
        }
        if (!fk_equal(counter->series, event->name)) {
            fk_put_byte(name, '.');
            fk_trace_put_on_one_line(name, counter->series);
        }
        fk_put_byte(name, '\n');
        fk_trace_put_on_one_line(name, event->pid);
        fk_set_time(&reader->stacks, event->has_time ? event->time : FK_NO_TIME);
        fk_add_reading(&reader->stacks, fk_buffer_text(name), counter->value);
        if (maxima)
            note_maximum(maxima, fk_buffer_text(name),
                         (counter_maximum){counter->value, event->time, 1});
    }
}

void fk_trace_settle_counter_names(fk_table *counters, size_t size)
{
    fk_table processes = {0}, settled = {0};
    fk_buffer text = {0};
    FK_EACH(char, counter, counters) {
        fk_text key = fk_table_key(counter);
        ++*FK_TABLE_ENTRY(&processes, fk_take_until(&key, '\n'), size_t);
    }
    FK_EACH(char, counter, counters) {
        fk_text pid = fk_table_key(counter), name = fk_take_until(&pid, '\n');
        fk_put(fk_cleared(&text), name);
        if (*FK_TABLE_ENTRY(&processes, name, size_t) > 1)
            fk_put_format(&text, " (pid %.*s)", FK_SHOW(pid));
        while (fk_table_find(&settled, fk_buffer_text(&text)))
            fk_put_byte(&text, '\'');
        memcpy(fk_table_entry(&settled, fk_buffer_text(&text), size), counter, size);
    }
    fk_buffer_free(&text);
    fk_table_free(&processes);
    fk_table_free(counters);
    *counters = settled;
}

void fk_trace_settle_maxima(fk_table *maxima)
{
    fk_trace_settle_counter_names(maxima, sizeof(counter_maximum));
}

void fk_trace_tabulate_counters(fk_table *maxima, fk_buffer *table)
{
    fk_table_sort(maxima);
    fk_put_string(table, "counter\tsamples\tmax\tts_of_max\n");
    FK_EACH(const counter_maximum, maximum, maxima) {
        fk_put_format(table, "%s\t%" PRIu64 "\t", fk_table_key(maximum).data, maximum->samples);
        fk_put_count(table, maximum->value);
        fk_put_byte(table, '\t');
        fk_put_count(table, maximum->time * TRACE_NANOSECOND);
        fk_put_byte(table, '\n');
    }
}
