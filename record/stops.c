#include "record/stops.h"

#include "record/access.h"
#include "record/calls.h"

#include <errno.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

enum { FIRST_COPY = 16 << 10, LARGEST_COPY = 64 << 20 };

bool fk_may_stop(pid_t tid)
{
    /* A thread that is not attached is "no such process", unless a filter refuses the call itself.
     */
    bool has_call = ptrace(PTRACE_INTERRUPT, tid, 0, 0) != 0 && errno == ESRCH;
    rec_call call;
    return has_call && fk_read_call(tid, tid, &call);
}

void fk_request_stop(rec_tasks *tasks, rec_thread *thread)
{
    if (thread->is_seized || !tasks->may_stop || ptrace(PTRACE_SEIZE, thread->tid, 0, 0) != 0)
        return;
    ptrace(PTRACE_INTERRUPT, thread->tid, 0, 0);
    thread->is_seized = true;
    thread->seized_at = tasks->now;
    FK_PUSH(tasks->seized, thread->tid);
}

static void copy_stack(rec_tasks *tasks, rec_thread *thread, const rec_registers *registers)
{
    thread->copy_size = FK_MAX(thread->copy_size, FIRST_COPY);
    fk_read_memory(&tasks->copy, thread->tid, registers->of[REC_STACK_POINTER], thread->copy_size);
}

/* Returns false if the copy was too small, and then makes the next one larger. */
static bool unwind_copy(rec_tasks *tasks, rec_thread *thread, const rec_registers *registers)
{
    fk_store_unwind(tasks->store, thread->process->pid, thread->tid, registers,
                    fk_buffer_text(&tasks->copy), tasks->copy.length == thread->copy_size);
    if (tasks->store->stack.flaw != PD_COPY_TOO_SMALL || thread->copy_size == LARGEST_COPY)
        return true;
    thread->copy_size *= 4;
    return false;
}

/* A stop accounts for the thread's faults that no sample has yet, even if it gives no touch. */
static void add_touch(rec_tasks *tasks, rec_thread *thread, uint64_t address)
{
    pid_t pid = thread->process->pid;
    rec_stat stat;
    int64_t faults = fk_read_stat(pid, thread->tid, &stat) ? stat.faults : thread->faults;
    rec_account *account = fk_store_account(tasks->store, thread->tid);
    int64_t unexplained = faults - account->faults;
    account->faults = faults;
    if (!address)
        return;
    if (tasks->reads_programs)
        fk_store_name_thread(tasks->store, pid, thread->tid, false);
    fk_store_add_touch(tasks->store, pid, thread->tid,
                       (rec_touch){address, thread->seized_at, unexplained});
}

static void take_stop(rec_tasks *tasks, rec_thread *thread, const siginfo_t *cause)
{
    rec_registers registers;
    uint64_t address = 0;
    bool is_memory = tasks->options->is_memory;
    bool is_usable = fk_read_registers(thread->tid, &registers) &&
                     (!is_memory || (address = fk_touched_address(thread->tid, &registers)));
    bool is_ours = cause->si_code >> 8 == PTRACE_EVENT_STOP; /* or else a signal came first */
    if (is_usable)
        copy_stack(tasks, thread, &registers);
    fk_undo_interruption(thread->tid, thread->call.pc ? &thread->call : NULL);
    ptrace(PTRACE_DETACH, thread->tid, 0, is_ours ? 0 : cause->si_signo);
    thread->is_seized = false;
    if (is_usable)
        fk_refresh_process(tasks, thread->process);
    bool has_stack = is_usable && unwind_copy(tasks, thread, &registers);

    if (is_memory) {
        add_touch(tasks, thread, has_stack ? address : 0);
    } else if (!thread->is_waiting && has_stack) {
        fk_charge_run(tasks, thread, fk_store_keep_stack(tasks->store), FK_RUNS);
    } else if (thread->is_waiting && is_usable &&
               registers.of[REC_STACK_POINTER] == thread->call.stack_pointer) {
        thread->stopped_in = registers;
        thread->stopped_in.of[REC_PC] = thread->call.pc;
        fk_find_wait(tasks, thread, &thread->call);
    }
}

void fk_take_stops(rec_tasks *tasks)
{
    size_t kept = 0, count = tasks->seized.count;
    for (size_t i = 0; i < tasks->seized.count; i++) {
        pid_t tid = tasks->seized.items[i];
        rec_thread *thread = fk_table_find(&tasks->threads, FK_KEY(tid));
        siginfo_t cause;
        if (thread && i < count && ptrace(PTRACE_GETSIGINFO, tid, 0, &cause) == 0)
            take_stop(tasks, thread, &cause);
        else if (thread)
            tasks->seized.items[kept++] = tid;
    }
    tasks->seized.count = kept;
}

/* /proc gives only two registers, which is enough unless a function finds its frame by a third.
 * Those of a stop then serve for as long as the thread waits in the same place. */
void fk_find_wait(rec_tasks *tasks, rec_thread *thread, const rec_call *call)
{
    bool was_stopped_here = thread->stopped_in.of[REC_STACK_POINTER] == call->stack_pointer &&
                            thread->stopped_in.of[REC_PC] == call->pc;
    rec_registers registers = {
        {[REC_FRAME_POINTER] = 1, [REC_STACK_POINTER] = call->stack_pointer, [REC_PC] = call->pc}};
    if (was_stopped_here)
        registers = thread->stopped_in;
    do
        copy_stack(tasks, thread, &registers);
    while (!unwind_copy(tasks, thread, &registers));
    thread->wait = fk_store_keep_stack(tasks->store);
    /* Its code may be in a mapping that is not known yet. The tries grow ever further apart. */
    thread->next_try =
        tasks->store->stack.is_whole ? 0 : 2 * tasks->now - thread->waits_since + 10 * MILLISECOND;
    if (!tasks->store->stack.is_whole && !was_stopped_here && !fk_may_be_partial(call))
        fk_request_stop(tasks, thread);
}
