/* Samples that name their stack by a key in "stackFrames", as those of Hermes do. */
#include "collapse/chrome/trace.h"
#include "collapse/runtime.h"

typedef struct trace_frame {
    fk_name key, parent; /* among the keys; the second may be FK_NO_NAME */
    fk_name name;
    uint64_t byte;
} trace_frame;

/* A key is a string, but may be referred to by a number. */
static fk_name key_of(trace_frames *frames, fk_text key)
{
    fk_drop_suffix(&key, ".0");
    return fk_intern(&frames->keys, key);
}

void fk_trace_read_frames(trace_frames *frames, fk_reader *reader, fk_json *json)
{
    FK_EACH_MEMBER(key, json) {
        trace_frame frame = {key_of(frames, key), FK_NO_NAME, FK_NO_NAME, fk_json_position(json)};
        FK_EACH_MEMBER(inner, json) {
            bool is_name = fk_is(inner, "name"), is_parent = fk_is(inner, "parent");
            fk_text text = fk_json_text(json);
            if (is_name && text.length)
                frame.name = fk_text_frame(&reader->stacks, text);
            else if (is_parent && text.length)
                frame.parent = key_of(frames, text);
        }
        if (frame.name == FK_NO_NAME)
            frame.name = fk_text_frame(&reader->stacks, FK_TEXT("(anonymous)"));
        FK_PUSH(frames->list, frame);
    }
}

/* An event without a stack of either kind has its name for one. */
static fk_node_id own_stack(fk_builder *stacks, const trace_event *event)
{
    for (fk_text rest = event->stack.length ? event->stack : event->name; rest.length;) {
        fk_text name = fk_take_until(&rest, '\0');
        fk_push_name(stacks, fk_text_frame(stacks, name.length ? name : FK_TEXT("(anonymous)")));
    }
    fk_reverse_from(&stacks->frames, 0);
    return fk_or_no_stack(stacks, fk_take_frames(stacks, FK_ROOT));
}

trace_sample fk_trace_sample(trace_frames *frames, fk_builder *stacks, const trace_event *event)
{
    trace_sample sample = {event->weight, event->has_time ? event->time : FK_NO_TIME, FK_NO_NAME,
                           .byte = event->byte};
    if (event->frame.length)
        sample.key = key_of(frames, event->frame);
    else
        sample.node = own_stack(stacks, event);
    return sample;
}

void fk_trace_link_frames(trace_frames *frames, fk_call_table *calls)
{
    for (size_t i = 0; i < frames->list.count; i++) {
        trace_frame frame = frames->list.items[i];
        fk_identify_call(calls, fk_add_call(calls, frame.name, FK_NO_CALL, frame.byte), frame.key);
    }
    for (uint32_t i = 0; i < frames->list.count; i++)
        if (frames->list.items[i].parent != FK_NO_NAME)
            fk_set_caller(calls, i, fk_call_with_id(calls, frames->list.items[i].parent, 0));
    fk_names_free(&frames->keys);
    free(frames->list.items);
    *frames = (trace_frames){0};
}

void fk_trace_fold_samples(fk_call_table *calls, const trace_sample *samples, size_t count)
{
    for (const trace_sample *sample = samples; sample < samples + count; sample++) {
        fk_node_id node = sample->key == FK_NO_NAME
                              ? sample->node
                              : fk_call_node(calls, fk_call_with_id(calls, sample->key, 0));
        fk_set_time(calls->builder, sample->time);
        if (sample->weight < 0)
            fk_json_fail_at(calls->json, sample->byte, "a sample has a negative weight");
        else if (sample->weight)
            fk_add_count(calls->builder, node, sample->weight);
    }
}
