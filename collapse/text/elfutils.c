/* eu-stack's backtraces, one after another. Each counts once.
 *
 *     PID 41 - process
 *     TID 42:
 *     #0  0x00007f0000001234 leaf
 */
#include "collapse/format.h"
#include "collapse/text/numbered.h"

typedef struct elfutils_state {
    bool pid, tid;
} elfutils_state;

typedef struct thread {
    fk_buffer pid, tid;
} thread;

static void push_id(fk_reader *reader, const char *label, const fk_buffer *id)
{
    fk_put_format(fk_cleared(&reader->scratch), "%s=%.*s", label, FK_SHOW(fk_buffer_text(id)));
    fk_push_frame(&reader->stacks, fk_buffer_text(&reader->scratch));
}

static void end_backtrace(fk_reader *reader, const thread *current)
{
    const elfutils_state *state = reader->state;
    if (!reader->stacks.frames.count)
        return;
    if (current->tid.length)
        reader->stacks.thread = fk_find_thread(
            &reader->stacks, (fk_thread){fk_buffer_text(&current->tid), FK_TEXT("")});
    if (state->tid)
        push_id(reader, "TID", &current->tid);
    if (state->pid)
        push_id(reader, "PID", &current->pid);
    fk_add_stack(&reader->stacks, FK_ONE);
}

static bool add_frame(fk_reader *reader, fk_text line)
{
    fk_text name = line;
    if (!fk_take_frame_address(&name))
        return false;
    if (reader->compat)
        name = fk_tail(line, FK_MIN(fk_find_byte(line, ' '), line.length - 1) + 1);
    else if (fk_take_prefix(&name, "- 1")) /* --activation */
        name = fk_trim(name);
    fk_push_symbol(&reader->stacks, name.length ? name : FK_TEXT("[unknown]"));
    return true;
}

static void read_elfutils(fk_reader *reader)
{
    thread current = {0};
    for (fk_text line; fk_next_line(reader, &line);) {
        uint64_t number;
        fk_buffer *id = fk_take_prefix(&line, "PID ")   ? &current.pid
                        : fk_take_prefix(&line, "TID ") ? &current.tid
                                                        : NULL;
        bool is_frame = !id && fk_take_frame_number(&line, &number);
        if (id || (is_frame && number == 0))
            end_backtrace(reader, &current);
        if (id)
            fk_put(fk_cleared(id), fk_take_while(&line, fk_is_digit));
        /* Source lines and build ids are indented. */
        else if (is_frame ? !add_frame(reader, fk_trim_end(line))
                          : line.length && !fk_is_blank(line.data[0]))
            fk_skip_line(reader, "it is not a line that eu-stack prints");
    }
    end_backtrace(reader, &current);
    fk_buffer_free(&current.pid);
    fk_buffer_free(&current.tid);
}

static bool is_thread_heading(fk_text line)
{
    return fk_take_prefix(&line, "TID ") && fk_take_while(&line, fk_is_digit).length &&
           fk_is(fk_trim(line), ":");
}

static bool recognise_elfutils(fk_text head)
{
    return fk_has_line(head, is_thread_heading);
}

static const fk_option options[] = {
    {"pid", FK_FLAG, offsetof(elfutils_state, pid), NULL, "start stacks with the process id",
     FK_FROM_SCRIPT},
    {"tid", FK_FLAG, offsetof(elfutils_state, tid), NULL, "start stacks with the thread id",
     FK_FROM_SCRIPT},
    {0},
};

const fk_format fk_elfutils_format = {
    .summary = "eu-stack output",
    .example = "for i in $(seq 100); do eu-stack -p $PID; done > out.stacks\n"
               "stackcollapse-elfutils out.stacks | flamegraph > threads.svg",
    .state_size = sizeof(elfutils_state),
    .options = options,
    .recognise = recognise_elfutils,
    .compat_naming = &fk_compat_plain_naming,
    .read = read_elfutils,
    .metric = &fk_samples_metric,
};
