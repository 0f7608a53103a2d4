#include "record/system.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

enum { PATH_SIZE = 96, PAGE = 4096 };

static int64_t time_by(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * SECOND + time.tv_nsec;
}

int64_t fk_monotonic_time(void)
{
    return time_by(CLOCK_MONOTONIC);
}

int64_t fk_thread_time(void)
{
    return time_by(CLOCK_THREAD_CPUTIME_ID);
}

static bool read_file(fk_buffer *contents, const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    contents->length = 0;
    if (fd < 0)
        return false;
    for (ssize_t length; (length = read(fd, fk_buffer_room(contents, PAGE), PAGE)) > 0;)
        contents->length += (size_t)length;
    close(fd);
    return contents->length > 0;
}

bool fk_read_proc(fk_buffer *contents, pid_t pid, pid_t tid, const char *name)
{
    char path[PATH_SIZE];
    if (tid)
        snprintf(path, sizeof path, "/proc/%d/task/%d/%s", pid, tid, name);
    else
        snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
    return read_file(contents, path);
}

static int64_t take_number(fk_text *text)
{
    fk_text word = fk_take_word(text);
    bool is_negative = fk_take_prefix(&word, "-");
    uint64_t number = 0;
    (fk_starts_with(word, "0x") ? fk_parse_hex : fk_parse_decimal)(word, &number);
    return (int64_t)(is_negative ? -number : number);
}

/* Word `number` of a file of one line, from 0. */
static long number_in(const char *path, size_t number, long fallback)
{
    fk_buffer contents = {0};
    bool is_there = read_file(&contents, path);
    fk_text rest = fk_buffer_text(&contents), line = fk_take_line(&rest);
    while (number--)
        fk_take_word(&line);
    long value = is_there ? take_number(&line) : fallback;
    fk_buffer_free(&contents);
    return value;
}

long fk_read_setting(const char *path, long fallback)
{
    return number_in(path, 0, fallback);
}

pid_t fk_last_id(void)
{
    return (pid_t)number_in("/proc/loadavg", 4, 0);
}

void fk_list_ids(rec_ids *ids, pid_t pid)
{
    char path[PATH_SIZE];
    snprintf(path, sizeof path, pid ? "/proc/%d/task" : "/proc", pid);
    DIR *folder = opendir(path);
    ids->count = 0;
    uint64_t id;
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (fk_parse_decimal(fk_text_of(entry->d_name), &id))
            FK_PUSH(*ids, (pid_t)id);
    if (folder)
        closedir(folder);
}

bool fk_read_status(pid_t id, rec_status *status)
{
    fk_buffer contents = {0};
    *status = (rec_status){0};
    fk_read_proc(&contents, id, 0, "status");
    for (fk_text rest = fk_buffer_text(&contents); rest.length;) {
        fk_text line = fk_take_line(&rest), key = fk_take_word(&line);
        if (fk_is(key, "Tgid:") || fk_is(key, "PPid:"))
            *(fk_is(key, "Tgid:") ? &status->pid : &status->parent) = (pid_t)take_number(&line);
        else if (fk_is(key, "State:"))
            status->is_zombie = fk_is(fk_take_word(&line), "Z");
        else if (fk_is(key, "Threads:")) /* the first may end before the others */
            status->is_zombie &= take_number(&line) == 1;
        else if (fk_is(key, "VmHWM:"))
            status->peak_memory = take_number(&line) * 1024;
        else if (fk_is(key, "VmRSS:") || fk_is(key, "HugetlbPages:"))
            status->resident += take_number(&line) * 1024;
    }
    status->has_memory = fk_contains(fk_buffer_text(&contents), "\nVmRSS:");
    fk_buffer_free(&contents);
    return status->pid != 0;
}

bool fk_read_stat(pid_t pid, pid_t tid, rec_stat *stat)
{
    enum { FORKED_WITHOUT_EXEC = 0x40 };
    enum {
        STATE = 3,
        FLAGS = 9,
        MINOR_FAULTS = 10,
        MAJOR_FAULTS = 12,
        FIRST_TIME = 14,
        LAST_TIME = 17,
        SIZE = 23,
        START_OF_CODE = 26,
        START_OF_STACK = 28
    };
    fk_buffer contents = {0};
    bool is_there = fk_read_proc(&contents, pid, tid, "stat");
    fk_text rest = fk_buffer_text(&contents);
    fk_take_until(&rest, '(');
    fk_text name = fk_take(&rest, fk_find_last_byte(rest, ')'));
    fk_take(&rest, 1);
    *stat = (rec_stat){0};
    snprintf(stat->name, sizeof stat->name, "%.*s", FK_SHOW(name));
    for (int field = STATE; field <= START_OF_STACK; field++) {
        int64_t number = take_number(&rest);
        if (field >= FIRST_TIME && field <= LAST_TIME)
            stat->processor_time += number * (SECOND / sysconf(_SC_CLK_TCK));
        else if (field == FLAGS)
            stat->is_fork = number & FORKED_WITHOUT_EXEC;
        else if (field == MINOR_FAULTS || field == MAJOR_FAULTS)
            stat->faults += number;
        else if (field == SIZE)
            stat->size = (uint64_t)number;
        else if (field == START_OF_CODE || stat->image)
            stat->image = stat->image * 31 + (uint64_t)number;
    }
    fk_buffer_free(&contents);
    return is_there;
}

static uint64_t take_hex(fk_text *text, char separator)
{
    uint64_t number = 0;
    fk_parse_hex(fk_take_until(text, separator), &number);
    return number;
}

/* "START-END r-xp OFFSET MAJOR:MINOR INODE PATH". In smaps, lines such as "Rss: 8 kB" follow. */
rec_mapping fk_take_mapping(fk_text *text)
{
    fk_text line = fk_take_line(text);
    rec_mapping mapping = {take_hex(&line, '-')};
    mapping.end = take_hex(&line, ' ');
    mapping.is_code = fk_has_byte(fk_take_until(&line, ' '), 'x');
    mapping.offset = take_hex(&line, ' ');
    mapping.major = (uint32_t)take_hex(&line, ':');
    mapping.minor = (uint32_t)take_hex(&line, ' ');
    fk_parse_decimal(fk_take_word(&line), &mapping.inode);
    mapping.path = fk_trim_start(line);
    while (text->length && text->data[0] >= 'A' && text->data[0] <= 'Z') {
        line = fk_take_line(text);
        if (fk_take_prefix(&line, "Rss:"))
            mapping.resident = take_number(&line) * 1024;
    }
    return mapping;
}

bool fk_read_schedule(pid_t pid, pid_t tid, rec_schedule *schedule)
{
    fk_buffer contents = {0};
    bool is_there = fk_read_proc(&contents, pid, tid, "schedstat");
    fk_text line = fk_trim(fk_buffer_text(&contents));
    schedule->run = take_number(&line);
    schedule->queued = take_number(&line);
    schedule->turns = take_number(&line);
    fk_buffer_free(&contents);
    return is_there;
}

bool fk_read_call(pid_t pid, pid_t tid, rec_call *call)
{
    fk_buffer contents = {0};
    bool is_there = fk_read_proc(&contents, pid, tid, "syscall");
    fk_text line = fk_trim(fk_buffer_text(&contents));
    *call = (rec_call){fk_starts_with(line, "running")};
    call->number = take_number(&line);
    for (size_t i = 0; call->number >= 0 && i < FK_COUNT_OF(call->arguments); i++)
        call->arguments[i] = (uint64_t)take_number(&line);
    call->stack_pointer = (uint64_t)take_number(&line);
    call->pc = (uint64_t)take_number(&line);
    fk_buffer_free(&contents);
    return is_there;
}

/* Both ways give what comes before a hole. The second is slower, but no seccomp filter stops it. */
void fk_read_memory(fk_buffer *bytes, pid_t pid, uint64_t address, size_t size)
{
    struct iovec local = {fk_buffer_room(fk_cleared(bytes), size), size};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): an address in the other process
    ssize_t length = process_vm_readv(pid, &local, 1, &(struct iovec){(void *)address, size}, 1, 0);
    if (length < 0) {
        char path[PATH_SIZE];
        snprintf(path, sizeof path, "/proc/%d/mem", pid);
        int fd = open(path, O_RDONLY | O_CLOEXEC);
        length = fd < 0 ? 0 : pread(fd, bytes->data, size, (off_t)address);
        if (fd >= 0)
            close(fd);
    }
    bytes->length = (size_t)FK_MAX(length, 0);
}
