#include "collapse/jstack/threads.h"

#include "collapse/runtime.h"

#include <inttypes.h>
#include <time.h>

/* The JVM calls a thread runnable while it waits in a method that ends like one of these. */
static const char *const native_waits[] = {
    /* Selectors, the JDK's and Netty's. */
    "EPoll.wait", "epollWait", "epollWait0", "KQueue.poll", "keventPoll", "kevent0", "keventWait",
    "SubSelector.poll0", "PollArrayWrapper.poll0", "PollSelectorImpl.poll", "Net.poll",
    "Net.pollConnect", "Iocp.getQueuedCompletionStatus", "DomainSocketWatcher.doPoll0",
    /* Accepting. */
    "Net.accept", "socketAccept", ".accept0", "SocketImpl.waitForNewConnection",
    /* Reading a socket. */
    "socketRead0", "SocketDispatcher.read0", "SocketDispatcher.readv0", "DatagramDispatcher.read0",
    "DatagramDispatcher.readv0", "DatagramChannelImpl.receive0", "SocketImpl.receive0",
    "SocketImpl.peek", "SocketImpl.peekData", "socketReceiveOrPeekData",
    /* The JVM's own threads. */
    "Reference.waitForReferencePendingList", "VirtualThread.takeVirtualThreadListToUnblock",
    ".waitForProcessExit", ".waitForProcessExit0", "ProcessImpl.waitForInterruptibly",
    "LinuxWatchService.poll", "WindowsNativeDispatcher.GetQueuedCompletionStatus0", NULL};

/* Where a dump gives no state, these show that a thread is parked or asleep. */
static const char *const parks[] = {"Unsafe.park",
                                    "Object.wait",
                                    "Object.wait0",
                                    "Thread.sleep",
                                    "Thread.sleep0",
                                    "Thread.sleepNanos0",
                                    "VirtualThread.park",
                                    "VirtualThread.parkNanos",
                                    "VirtualThread.parkOnCarrierThread",
                                    "VirtualThread.yieldContinuation",
                                    "Continuation.yield",
                                    "Continuation.yield0",
                                    NULL};

/* Pipes, System.in, and in older JDKs sockets, are read by the methods that read files. */
static bool waits_for_input(fk_text leaf, fk_text callers, bool was_idle)
{
    static const char *const reads[] = {"FileDispatcherImpl.read0", "FileDispatcherImpl.readv0",
                                        "FileInputStream.readBytes", "FileInputStream.read0", NULL};
    static const char *const channels[] = {"SocketDispatcher.read", "DatagramDispatcher.read",
                                           "SourceChannelImpl.read", "Process$PipeInputStream.read",
                                           NULL};
    return fk_any(fk_ends_with, leaf, reads) &&
           (was_idle || fk_any(fk_contains, callers, channels));
}

/* Whether the current thread has run for under 1% of the time since the dump before, or else since
 * it started. Keeps its clocks for the next dump. */
static bool note_idleness(fk_java_dump *dump)
{
    fk_java_clocks now = dump->clocks, then = {0};
    if (now.elapsed <= 0 || now.cpu <= 0)
        return false;
    fk_java_clocks *earlier =
        FK_TABLE_ENTRY(&dump->earlier_clocks, fk_buffer_text(&dump->id), fk_java_clocks);
    if (earlier->elapsed < now.elapsed && earlier->cpu <= now.cpu)
        then = *earlier;
    *earlier = now;
    return (now.cpu - then.cpu) * 100 < now.elapsed - then.elapsed;
}

/* Most of the JVM's own threads have no Java frames. These sometimes do. */
static bool is_background(fk_text name)
{
    static const char *const names[] = {"C1 CompilerThread", "C2 CompilerThread",
                                        "Signal Dispatcher", "Service Thread",
                                        "Attach Listener",   NULL};
    fk_drop_while(&name, fk_is_digit);
    return fk_any(fk_is, name, names);
}

static bool is_running(const fk_java_dump *dump, bool was_idle)
{
    fk_text callers = fk_buffer_text(&dump->methods), leaf = fk_take_line(&callers);
    if (dump->state == FK_JAVA_STOPPED || !dump->methods.length ||
        (dump->state == FK_JAVA_UNSTATED && fk_any(fk_ends_with, leaf, parks)) ||
        (dump->lists_virtual_threads && fk_ends_with(leaf, "vm.Continuation.run")))
        return false;
    return !is_background(fk_buffer_text(&dump->name)) &&
           !fk_any(fk_ends_with, leaf, native_waits) && !waits_for_input(leaf, callers, was_idle);
}

bool fk_java_note_state(fk_java_dump *dump, fk_text word)
{
    static const char *const states[] = {"RUNNABLE", "BLOCKED",    "WAITING", "TIMED_WAITING",
                                         "NEW",      "TERMINATED", NULL};
    if (!fk_any(fk_is, word, states))
        return false;
    dump->state = fk_is(word, "RUNNABLE") ? FK_JAVA_RUNNABLE : FK_JAVA_STOPPED;
    return true;
}

/* "2026-01-02 03:04:05", or "2026-01-02T03:04:05.678Z". */
void fk_java_note_time(fk_java_dump *dump, fk_text text)
{
    fk_reader *reader = dump->reader;
    struct tm when = {0};
    fk_put(fk_cleared(&reader->scratch), fk_head(text, 40));
    const char *layout = fk_has_byte(text, 'T') ? "%Y-%m-%dT%H:%M:%S" : "%Y-%m-%d %H:%M:%S";
    const char *end = strptime(fk_buffer_string(&reader->scratch), layout, &when);
    fk_text rest = fk_text_of(end ? end : "?");
    fk_drop_suffix(&rest, "Z");
    fk_count fraction = 0;
    if (rest.length && !(fk_starts_with(rest, ".") && fk_parse_number(rest, &fraction)))
        return;
    time_t seconds = timegm(&when);
    if (seconds >= 0 && seconds < FK_MAX_TIME / 1000000000 && fraction < FK_ONE)
        fk_set_time(&reader->stacks, seconds * 1000000000 + (int64_t)(fraction / 1000000000));
}

void fk_java_add_frame(fk_java_dump *dump, fk_text frame)
{
    if (dump->methods.length > FK_MAX_LINE)
        fk_reader_fail(dump->reader, "a stack is longer than %d MiB, which is the limit",
                       FK_MAX_LINE_MIB);
    fk_put(&dump->methods, fk_take_until(&frame, '('));
    fk_put_byte(&dump->methods, '\n');
}

static void count_thread(fk_java_dump *dump, bool runs)
{
    fk_reader *reader = dump->reader;
    const fk_jstack_state *state = reader->state;
    fk_builder *stacks = &reader->stacks;
    stacks->naming.shortens_packages = state->shorten_packages;
    for (fk_text methods = fk_buffer_text(&dump->methods); methods.length;)
        fk_push_symbol(stacks, fk_take_line(&methods));

    fk_text name = fk_buffer_text(&dump->name), pool = name;
    bool is_numbered = fk_drop_while(&pool, fk_is_digit).length && fk_drop_suffix(&pool, "-");
    if (state->thread_names && name.length && !reader->options->request.by_thread)
        fk_push_label(stacks, is_numbered && !state->thread_ids ? pool : name);
    fk_add_wall_count(stacks, fk_take_frames(stacks, FK_ROOT), FK_ONE, runs);
    dump->truncated += dump->is_truncated && (runs || stacks->request->metric);
    dump->lacks_states |= runs && dump->lists_virtual_threads && dump->state == FK_JAVA_UNSTATED;
}

void fk_java_end_thread(fk_java_dump *dump)
{
    fk_reader *reader = dump->reader;
    fk_put(&dump->methods, fk_buffer_text(&dump->carrier));
    if (dump->is_open) {
        reader->records++;
        reader->stacks.thread = fk_find_thread(
            &reader->stacks, (fk_thread){fk_buffer_text(&dump->id), fk_buffer_text(&dump->name)});
    }
    bool runs = is_running(dump, note_idleness(dump)),
         wants_all = fk_add_wall_metrics(&reader->stacks);
    if (runs || (wants_all && dump->is_open && dump->methods.length))
        count_thread(dump, runs);
    dump->running += runs;
    dump->waiting += dump->is_open && !runs;
    dump->is_open = dump->is_truncated = false;
    dump->state = FK_JAVA_STOPPED;
    dump->clocks = (fk_java_clocks){0};
    dump->name.length = dump->id.length = dump->methods.length = dump->carrier.length = 0;
}

void fk_java_end_dump(fk_java_dump *dump)
{
    fk_reader *reader = dump->reader;
    fk_java_end_thread(dump);
    if (dump->waiting && !dump->running && !reader->stacks.request->metric &&
        !fk_has_failed(reader))
        fk_reader_warn(reader, FK_FEW_SAMPLES,
                       "no thread was running Java code; left out %" PRIu64
                       " that waited, which --metric wall shows",
                       dump->waiting);
    if (dump->lacks_states)
        fk_diagnose(reader, (fk_diagnostic){FK_BROKEN_STACKS, .advice = "jstack gives them"},
                    "it gives no states, so threads that wait for a monitor count as running");
    if (dump->truncated)
        fk_diagnose(reader, (fk_diagnostic){FK_BROKEN_STACKS, .advice = "jstack prints all"},
                    "the outer frames of %" PRIu64 " stack%s are missing, since "
                    "ThreadInfo.toString() prints only 8",
                    dump->truncated, fk_plural(dump->truncated));
    fk_table_free(&dump->earlier_clocks);
    fk_buffer_free(&dump->name);
    fk_buffer_free(&dump->id);
    fk_buffer_free(&dump->methods);
    fk_buffer_free(&dump->carrier);
}
