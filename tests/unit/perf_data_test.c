/* What perf.data can hold that a test machine cannot record. The recordings are in the pipe's form.
 * Each module is one page of a file that is missing, so that its frames read as "[a]". */
#include "collapse/perf/data/recording.h"
#include "tests/unit/unit.h"

#define KERNEL ((uint64_t)-128)
#define USER ((uint64_t)-512)
#define DEFERRED ((uint64_t)-640)
#define WORDS(...) (const uint64_t[]){__VA_ARGS__}, FK_COUNT_OF(((const uint64_t[]){__VA_ARGS__}))

enum { A = 0x1010, B = 0x2010, C = 0x3010, IN_KERNEL = 0x9010, PAGE = 0x1000 };
enum { PID = 7, CYCLES = 0, ID = 1 };
enum { IS_EXEC = 1 << 13, SWITCHES_OUT = 1 << 13, CALL_STACK = 1 << 11 };

static struct {
    fk_buffer bytes, body;
    bool is_big_endian;
    uint64_t time, event;
    uint32_t pid;
} file;

static void put(fk_buffer *out, uint64_t value, unsigned size)
{
    for (unsigned i = 0; i < size; i++)
        fk_put_byte(out, (char)(value >> 8 * (file.is_big_endian ? size - 1 - i : i)));
}

static void put_words(const uint64_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put(&file.body, words[i], 8);
}

static void put_name(const char *name)
{
    fk_put_string(&file.body, name);
    put(&file.body, 0, 8 - file.body.length % 8);
}

static void put_thread(uint32_t pid)
{
    put(&file.body, pid, 4);
    put(&file.body, pid, 4);
}

static void end_record(uint32_t type, unsigned misc)
{
    if (type != PD_SAMPLE && type < PD_FIRST_OF_PERFS) {
        put_thread(file.pid);
        put_words(WORDS(++file.time, file.event));
    }
    put(&file.bytes, type, 4);
    put(&file.bytes, misc, 2);
    put(&file.bytes, PD_RECORD_HEADER_SIZE + file.body.length, 2);
    fk_put(&file.bytes, fk_buffer_text(&file.body));
    fk_cleared(&file.body);
}

static uint64_t flag(unsigned bit)
{
    return (uint64_t)1 << (file.is_big_endian ? 63 - bit : bit);
}

static void add_event(uint64_t id, const char *name, uint64_t branch_flags)
{
    enum { SIZE = 80, MARKS_ALL_RECORDS = 18, LOGS_SWITCHES = 26, NAME = 2 };
    uint64_t fields = PD_IDENTIFIER | PD_TID | PD_TIME | PD_PERIOD | PD_CALLCHAIN |
                      (branch_flags ? PD_BRANCH_STACK : 0);
    put(&file.body, 0, 4);
    put(&file.body, SIZE, 4);
    put_words(WORDS(CYCLES, 1, fields, 0, flag(MARKS_ALL_RECORDS) | flag(LOGS_SWITCHES), 0, 0, 0,
                    branch_flags, id));
    end_record(PD_ATTRIBUTES, 0);
    put_words(WORDS(NAME, id));
    put_name(name);
    end_record(PD_EVENT_UPDATE, 0);
}

static void map(uint64_t start, uint64_t length, const char *path)
{
    put_thread(file.pid);
    put_words(WORDS(start, length, 0));
    put_name(path);
    end_record(PD_MMAP, PD_USER_MODE);
}

static void name_thread(const char *name, unsigned misc)
{
    put_thread(file.pid);
    put_name(name);
    end_record(PD_COMM, misc);
}

static void begin_sample(uint64_t period, const uint64_t *chain, size_t count)
{
    put_words(WORDS(file.event));
    put_thread(file.pid);
    put_words(WORDS(++file.time, period, count));
    put_words(chain, count);
}

static void sample(uint64_t period, const uint64_t *chain, size_t count)
{
    begin_sample(period, chain, count);
    end_record(PD_SAMPLE, chain[0] == KERNEL ? PD_KERNEL_MODE : PD_USER_MODE);
}

/* Starts a process "app" with the modules a, b and c, and a function "bpf" in the kernel. */
static void start(const char *event, uint64_t branch_flags)
{
    fk_put_string(fk_cleared(&file.bytes), file.is_big_endian ? "2ELIFREP" : "PERFILE2");
    put(&file.bytes, 16, 8);
    file.pid = PID;
    add_event(file.event = ID, event, branch_flags);
    name_thread("app", 0);
    map(0x1000, PAGE, "/a");
    map(0x2000, PAGE, "/b");
    map(0x3000, PAGE, "/c");
    put(&file.body, 0x9000, 8);
    put(&file.body, PAGE, 4);
    put(&file.body, 0, 4);
    put_name("bpf");
    end_record(PD_KSYMBOL, 0);
}

static void note_warning(void *context, const char *message)
{
    if (!strstr(message, "missing or rebuilt") && !strstr(message, "frame pointers"))
        fk_put_format(context, "%s\n", message);
}

/* `wanted` is the warnings and then the stacks, or else the error. */
static void assert_metric(const char *metric, const char *wanted)
{
    fk_buffer said = {0}, folded = {0};
    fk_log log = {.warn = note_warning, .context = &said};
    fk_load_options options = {.request = {.metric = metric}};
    fk_profile *profile = fk_profile_new();
    if (collapse_text(profile, fk_buffer_text(&file.bytes), &options, &log) == FK_LOADED)
        fk_put(&said, folded_text(&folded, profile));
    else
        fk_put_string(&said, log.error);
    assert_text(fk_buffer_text(&said), wanted);
    fk_profile_free(profile);
    fk_buffer_free(&said);
    fk_buffer_free(&folded);
}

static void assert_read(const char *wanted)
{
    assert_metric(NULL, wanted);
}

START_TEST(chains_end_at_a_false_marker_in_either_byte_order)
{
    file.is_big_endian = _i;
    start("cycles", 0);
    sample(3, WORDS(KERNEL, IN_KERNEL, USER, B, A));
    sample(4, WORDS(USER, C, A, KERNEL, IN_KERNEL));
    assert_read("app;[a];[b];bpf 3\napp;[a];[c] 4\n");
}

START_TEST(a_return_address_belongs_to_the_call_before_it)
{
    start("cycles", 0);
    sample(1, WORDS(USER, 0x3000, 0x2000));
    assert_read("app;[a];[c] 1\n");
}

START_TEST(a_deferred_chain_completes_the_samples_with_its_cookie)
{
    start("cycles", 0);
    sample(1, WORDS(KERNEL, IN_KERNEL, DEFERRED, 55));
    sample(2, WORDS(KERNEL, IN_KERNEL, DEFERRED, 55));
    put_words(WORDS(55, 2, B, A));
    end_record(PD_CALLCHAIN_DEFERRED, 0);
    sample(4, WORDS(KERNEL, IN_KERNEL, DEFERRED, 56));
    assert_read("app;[a];[b];bpf 3\napp;bpf 4\n");
}

START_TEST(only_branches_that_are_a_call_stack_stand_for_the_chain)
{
    start("cycles", _i ? CALL_STACK : 1);
    begin_sample(1, WORDS(KERNEL, IN_KERNEL, USER, C));
    put_words(WORDS(2, B, C, 0, A, B, 0));
    end_record(PD_SAMPLE, PD_KERNEL_MODE);
    assert_read(_i ? "app;[a];[b];[c];bpf 1\n" : "app;[c];bpf 1\n");
}

START_TEST(a_new_mapping_cuts_what_it_overlaps)
{
    start("cycles", 0);
    sample(1, WORDS(USER, 0x1900, 0x1500, A));
    map(0x1400, 0x400, "/d");
    sample(2, WORDS(USER, 0x1900, 0x1500, A));
    assert_read("app;[a];[a];[a] 1\napp;[a];[d];[a] 2\n");
}

START_TEST(a_fork_copies_the_mappings_and_an_exec_drops_them)
{
    start("cycles", 0);
    for (int i = 0; i < 2; i++) {
        put(&file.body, PID + 1, 4);
        put(&file.body, PID, 4);
    }
    put(&file.body, 0, 8);
    end_record(PD_FORK, 0);
    file.pid = PID + 1;
    sample(1, WORDS(USER, B, A));
    name_thread("new", IS_EXEC);
    sample(2, WORDS(KERNEL, IN_KERNEL, USER, B, A)); /* it is still within execve */
    map(0x2000, PAGE, "/d");
    sample(4, WORDS(USER, B, A));
    file.pid = PID;
    sample(8, WORDS(USER, B, A));
    assert_read("app;[a];[b] 9\nnew;[a];[b];bpf 2\nnew;[unknown];[d] 4\n");
}

START_TEST(a_record_may_come_a_round_late)
{
    start("cycles", 0);
    end_record(PD_FINISHED_ROUND, 0);
    file.time = 100;
    sample(1, WORDS(USER, B, A));
    end_record(PD_FINISHED_ROUND, 0);
    file.time = 50;
    map(0x2000, PAGE, "/d");
    assert_read("app;[a];[d] 1\n");
}

START_TEST(the_cores_of_a_hybrid_processor_share_an_event)
{
    start("cpu_core/cycles/", 0);
    add_event(ID + 1, "cpu_atom/cycles/", 0);
    sample(1, WORDS(USER, B, A));
    file.event = ID + 1;
    sample(2, WORDS(USER, B, A));
    assert_read("app;[a];[b] 3\n");
}

START_TEST(a_wait_lasts_until_its_thread_runs_again)
{
    start("sched:sched_switch", 0);
    file.time = 99;
    sample(1, WORDS(USER, B, A));
    end_record(PD_SWITCH, SWITCHES_OUT);
    file.time = 349;
    end_record(PD_SWITCH, 0);
    sample(1, WORDS(USER, C, A));
    file.pid = PID + 1;
    file.time = 400;
    end_record(PD_SWITCH, 0);
    assert_metric("off-cpu", "app;[a];[b] 250\napp;[a];[c] 50\n");
    assert_read("input: this counts switches; --metric off-cpu gives the time waited\n"
                "app;[a];[b] 1\napp;[a];[c] 1\n");
}

START_TEST(a_loss_that_is_noted_twice_counts_once)
{
    start("cycles", 0);
    for (int i = 0; i < 3; i++)
        sample(1, WORDS(USER, B, A));
    put_words(WORDS(ID, 1));
    end_record(PD_LOST, 0);
    put_words(WORDS(1));
    end_record(PD_LOST_SAMPLES, 0);
    assert_read("input: 25% of the samples were lost while recording; record with a lower "
                "frequency (-F) or larger buffers (-m)\napp;[a];[b] 3\n");
}

START_TEST(a_count_that_outruns_its_record_is_an_error_at_its_byte)
{
    start("cycles", 0);
    char wanted[200];
    snprintf(wanted, sizeof wanted,
             "input: at byte %zu: the recording is damaged: a sample is too short for its fields",
             file.bytes.length);
    put_words(WORDS(ID, 0, 9, 1, _i ? (uint64_t)1 << 61 : 2, A));
    end_record(PD_SAMPLE, PD_USER_MODE);
    assert_read(wanted);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, chains_end_at_a_false_marker_in_either_byte_order, 0, 2);
    tcase_add_test(tests, a_return_address_belongs_to_the_call_before_it);
    tcase_add_test(tests, a_deferred_chain_completes_the_samples_with_its_cookie);
    tcase_add_loop_test(tests, only_branches_that_are_a_call_stack_stand_for_the_chain, 0, 2);
    tcase_add_test(tests, a_new_mapping_cuts_what_it_overlaps);
    tcase_add_test(tests, a_fork_copies_the_mappings_and_an_exec_drops_them);
    tcase_add_test(tests, a_record_may_come_a_round_late);
    tcase_add_test(tests, the_cores_of_a_hybrid_processor_share_an_event);
    tcase_add_test(tests, a_wait_lasts_until_its_thread_runs_again);
    tcase_add_test(tests, a_loss_that_is_noted_twice_counts_once);
    tcase_add_loop_test(tests, a_count_that_outruns_its_record_is_an_error_at_its_byte, 0, 2);
}
