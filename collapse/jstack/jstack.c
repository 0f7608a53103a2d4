/* Java thread dumps as text, one after another. A thread starts with one of these:
 *
 *     "NAME" #12 prio=5 nid=0x2a runnable     jstack, jcmd Thread.print, kill -3, jhsdb jstack
 *     "NAME" Id=12 RUNNABLE                   ThreadMXBean
 *     #12 "NAME" virtual RUNNABLE             jcmd Thread.dump_to_file
 *     Thread 42: (state = IN_JAVA)            jstack -F
 */
#include "collapse/format.h"
#include "collapse/jstack/threads.h"

typedef struct text_reader {
    fk_java_dump dump;
    bool follows_blank;
    bool is_in_heap_summary;
    bool is_in_full_dump; /* after its title and before its last line */
    bool needs_ending;    /* it is the JVM's own, which always has that line */
} text_reader;

/* What a dump has besides threads and frames. */
static bool is_information(fk_text line)
{
    static const char *const starts[] = {
        /* About the dump. */
        "#", "Threads class SMR info", "_java_thread_list", "_to_delete_list", "0x", "}",
        "Attaching to ", "Debugger attached", "Server compiler", "Client compiler", "JVM version",
        /* About a thread. */
        "-", "Locked ownable synchronizers", "Number of locked synchronizers", "No compile task",
        "Compiling:", "JavaThread state:", "Thread: 0x",
        /* About deadlocks. */
        "Deadlock Detection", "No deadlocks", "Found ", "====", "waiting to lock",
        "waiting for ownable", "which is held by", "in JNI, which", "Java stack information", NULL};
    return fk_any(fk_starts_with, line, starts);
}

/* The system's number for the thread, in decimal as other tools show it, or else the JVM's. */
static void note_id(fk_java_dump *dump, fk_text word)
{
    uint64_t id;
    if (!fk_take_prefix(&word, "nid=") && !fk_take_prefix(&word, "Id="))
        return;
    if (fk_starts_with(word, "0x") && fk_parse_hex(word, &id))
        fk_put_unsigned(fk_cleared(&dump->id), id);
    else
        fk_put(fk_cleared(&dump->id), word);
}

static void note_clock(fk_java_dump *dump, fk_text word)
{
    double seconds;
    if (fk_take_prefix(&word, "cpu=") && fk_drop_suffix(&word, "ms"))
        fk_parse_double(word, &dump->clocks.cpu);
    else if (fk_take_prefix(&word, "elapsed=") && fk_drop_suffix(&word, "s") &&
             fk_parse_double(word, &seconds))
        dump->clocks.elapsed = seconds * 1000;
}

/* From after the quote that opens the name. */
static void read_name_and_fields(fk_java_dump *dump, fk_text line)
{
    line = fk_head(line, fk_find(line, " owned by \""));
    size_t end = dump->reader->compat ? fk_find_byte(line, '"') : fk_find_last_byte(line, '"');
    fk_put(&dump->name, fk_take(&line, end));
    /* ThreadMXBean has a carrier wait for the virtual thread that it runs. */
    bool is_carrier = fk_contains(line, " on java.lang.VirtualThread@");
    for (fk_text word; (word = fk_take_word(&line)).length;) {
        note_id(dump, word);
        note_clock(dump, word);
        fk_take_prefix(&word, "state=");
        fk_java_note_state(dump, word);
        if (fk_is(word, "virtual") && !dump->name.length)
            fk_put_string(&dump->name, FK_UNNAMED_VIRTUAL_THREAD);
    }
    if (is_carrier)
        dump->state = FK_JAVA_UNSTATED;
}

/* Takes "BEFORE", a number and "AFTER". */
static bool take_id(fk_text *line, const char *before, fk_text *id, const char *after)
{
    fk_text rest = *line;
    if (!fk_take_prefix(&rest, before) || !(*id = fk_take_while(&rest, fk_is_digit)).length ||
        !fk_take_prefix(&rest, after))
        return false;
    *line = rest;
    return true;
}

static bool start_thread(text_reader *self, fk_text line)
{
    fk_java_dump *dump = &self->dump;
    fk_text id = FK_TEXT("");
    bool is_listed = take_id(&line, "#", &id, " \"");
    bool is_forced = !is_listed && take_id(&line, "Thread ", &id, ": (state = ");
    if (!is_listed && !is_forced && !fk_take_prefix(&line, "\""))
        return false;

    fk_java_end_thread(dump);
    dump->is_open = true;
    dump->lists_virtual_threads = is_listed;
    fk_put(&dump->id, id);
    if (is_listed || (is_forced && fk_starts_with(line, "IN_")))
        dump->state = FK_JAVA_UNSTATED;
    if (!is_forced)
        read_name_and_fields(dump, line);
    self->needs_ending |= self->is_in_full_dump && fk_contains(line, " nid=");
    return true;
}

/* Takes what comes before the method, if `line` is a frame. */
static bool take_frame_start(const fk_java_dump *dump, fk_text *line)
{
    if (fk_take_prefix(line, "at "))
        return true;
    if (fk_contains(*line, " @bci="))
        return fk_take_prefix(line, "- ");
    if (fk_contains(*line, ") bci:") && fk_contains(*line, "* ")) /* jhsdb jstack --mixed */
        return fk_take(line, fk_find(*line, "* ") + 2).length;
    /* Thread.dump_to_file had no "at" before JDK 25. */
    return dump->lists_virtual_threads && dump->is_open && fk_ends_with(*line, ")") &&
           !fk_has_byte(fk_head(*line, fk_find_byte(*line, '(')), ' ');
}

/* In older JDKs, only a lock tells a child process's pipe from a file. */
static bool shows_waiting(const fk_java_dump *dump, fk_text note)
{
    return fk_starts_with(note, "-") &&
           (fk_contains(note, "$ProcessPipeInputStream") ||
            (dump->state == FK_JAVA_UNSTATED && fk_starts_with(note, "- waiting to lock")));
}

/* jhsdb jstack --mixed gives a native method at the top as its C function,
 * "Java_sun_nio_ch_Net_poll". */
static void add_native_method(fk_java_dump *dump, fk_text function)
{
    fk_buffer *method = fk_cleared(&dump->reader->scratch);
    function = fk_head(function, fk_find(function, "__")); /* an overload's signature */
    while (function.length) {
        fk_put(method, fk_take_until(&function, '_'));
        if (function.length)
            fk_put_string(method, fk_take_prefix(&function, "1")       ? "_"
                                  : fk_take_prefix(&function, "00024") ? "$"
                                                                       : ".");
    }
    fk_java_add_frame(dump, fk_buffer_text(method));
}

/* Some it then gives again, with no line number. */
static bool repeats_native_method(const fk_java_dump *dump, fk_text frame)
{
    fk_text methods = fk_buffer_text(&dump->methods);
    return methods.length && !fk_contains(frame, " line:") &&
           fk_equal(fk_drop_line(&methods), fk_head(frame, fk_find_byte(frame, '('))) &&
           !methods.length;
}

static bool read_line_of_thread(fk_java_dump *dump, fk_text line)
{
    fk_text function = line, address = fk_take_word(&function);
    function = fk_take_word(&function);
    if (fk_starts_with(address, "0x") && !dump->methods.length &&
        fk_take_prefix(&function, "Java_")) {
        add_native_method(dump, function);
    } else if (take_frame_start(dump, &line)) {
        if (!fk_starts_with(address, "0x") || !repeats_native_method(dump, line))
            fk_java_add_frame(dump, line);
    } else if (fk_take_prefix(&line, "java.lang.Thread.State: ")) {
        fk_java_note_state(dump, fk_take_word(&line));
    } else if (fk_starts_with(line, "Carrying virtual thread")) {
        dump->state = FK_JAVA_UNSTATED;
    } else if (fk_starts_with(line, "Mounted virtual thread")) {
        FK_SWAP(dump->methods, dump->carrier);
    } else if (shows_waiting(dump, line)) {
        dump->state = FK_JAVA_STOPPED;
    } else if (fk_is(line, "...")) {
        dump->is_truncated = true;
    } else {
        return is_information(line);
    }
    return true;
}

static bool read_line_of_dump(text_reader *self, fk_text line)
{
    bool is_title = fk_starts_with(line, "Full thread dump");
    if (is_title || fk_starts_with(line, "JNI global ref")) {
        self->dump.reader->lacks_ending |= is_title && self->needs_ending;
        self->is_in_full_dump = is_title;
        self->needs_ending = false;
    } else if (fk_is(line, "Heap")) {
        self->is_in_heap_summary = true;
    } else if (!fk_is_digit(line.data[0])) { /* a time, a pid or a version */
        return false;
    }
    fk_java_end_thread(&self->dump);
    fk_java_note_time(&self->dump, line);
    return true;
}

static void read_line(text_reader *self, fk_text line)
{
    fk_text text = fk_trim(line);
    self->is_in_heap_summary &= !text.length || fk_is_blank(line.data[0]);
    if (text.length && !self->is_in_heap_summary && !start_thread(self, text) &&
        !read_line_of_thread(&self->dump, text) && !read_line_of_dump(self, text)) {
        fk_skip_line(self->dump.reader, "it is not a line of a thread dump");
        /* Or an exception in the same log would add its frames to the last thread. */
        if (self->follows_blank)
            fk_java_end_thread(&self->dump);
    }
    self->follows_blank = !text.length;
}

static void read_jstack(fk_reader *reader)
{
    fk_text head = fk_trim_start(fk_reader_head(reader));
    if (fk_starts_with(head, "{") && fk_contains(head, "\"threadDump\"")) {
        fk_read_java_json(reader);
        return;
    }
    text_reader self = {.dump.reader = reader};
    for (fk_text line; fk_next_line(reader, &line);)
        read_line(&self, line);
    reader->lacks_ending |= self.needs_ending;
    fk_java_end_dump(&self.dump);
}

static bool is_of_dump(fk_text line)
{
    fk_text id;
    line = fk_trim(line);
    return fk_starts_with(line, "Full thread dump") || fk_is(line, "Deadlock Detection:") ||
           fk_starts_with(line, "java.lang.Thread.State: ") || take_id(&line, "#", &id, " \"") ||
           take_id(&line, "Thread ", &id, ": (state = ") ||
           (fk_starts_with(line, "\"") &&
            (fk_contains(line, " Id=") || fk_contains(line, " state=")));
}

static bool recognise_jstack(fk_text head)
{
    return fk_has_line(head, is_of_dump);
}

#define FIELD(name) offsetof(fk_jstack_state, name)

static const fk_option options[] = {
    {"include-tname", FK_FLAG, FIELD(thread_names), NULL,
     "start stacks with the thread's name (default: yes)", FK_FROM_SCRIPT | FK_NEGATABLE},
    {"include-tid", FK_FLAG, FIELD(thread_ids), NULL, "keep the number that ends a thread's name",
     FK_FROM_SCRIPT | FK_NEGATABLE},
    {"shorten-pkgs", FK_FLAG, FIELD(shorten_packages), NULL,
     "cut package names to their first letters", FK_FROM_SCRIPT | FK_NEGATABLE},
    {0},
};

const fk_format fk_jstack_format = {
    .summary = "Java thread dumps",
    .example = "for i in $(seq 100); do jstack $PID; sleep 1; done > out.jstack\n"
               "stackcollapse-jstack out.jstack | flamegraph > threads.svg",
    .state_size = sizeof(fk_jstack_state),
    .defaults = &(const fk_jstack_state){.thread_names = true},
    .options = options,
    .naming = &fk_jstack_naming,
    .compat_naming = &fk_compat_jstack_naming,
    .how_to_get_lines = "record with Flight Recorder instead",
    .recognise = recognise_jstack,
    .json_keys = (const char *const[]){"threadDump", NULL},
    .read = read_jstack,
};
