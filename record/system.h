/* What Linux's /proc says of processes and threads. A process or thread may end at any time, and
 * the functions then return false. */
#pragma once

#include "core/buffer.h"

#include <sys/resource.h>
#include <sys/types.h>

enum { MILLISECOND = 1000000, SECOND = 1000 * MILLISECOND };

/* Nanoseconds, by the clock of all samples. */
int64_t fk_monotonic_time(void);

/* The nanoseconds that the calling thread has spent on a processor. */
int64_t fk_thread_time(void);

/* Replaces `contents` with a file of a process, or of one of its threads unless `tid` is 0. */
bool fk_read_proc(fk_buffer *contents, pid_t pid, pid_t tid, const char *name);

/* The number in a file such as /proc/sys/kernel/perf_event_paranoid, or `fallback`. */
long fk_read_setting(const char *path, long fallback);

/* The id that was last given to a process or a thread. */
pid_t fk_last_id(void);

typedef FK_ARRAY(pid_t) rec_ids;

/* Replaces `ids` with a process's threads, or for 0 with all processes. */
void fk_list_ids(rec_ids *ids, pid_t pid);

typedef struct rec_status {
    pid_t pid, parent; /* of the process, if the id was a thread's */
    bool is_zombie;
    bool has_memory; /* false once it is ending */
    /* In bytes. Some kernels count pages in batches, and so give 0 for a program just started. */
    int64_t resident, peak_memory;
} rec_status;

bool fk_read_status(pid_t id, rec_status *status);

typedef struct rec_stat {
    char name[16];
    int64_t processor_time; /* with that of the children that it has waited for */
    int64_t faults;
    uint64_t size;  /* of its address space */
    uint64_t image; /* changes with an exec, and is 0 during one */
    bool is_fork;   /* it has not run a program of its own */
} rec_stat;

/* Of a process, or of one of its threads unless `tid` is 0. */
bool fk_read_stat(pid_t pid, pid_t tid, rec_stat *stat);

typedef struct rec_mapping {
    uint64_t start, end, offset, inode;
    uint32_t major, minor;
    bool is_code;
    fk_text path;
    int64_t resident; /* bytes, which only smaps gives */
} rec_mapping;

/* Takes the next from the text of maps or smaps. */
rec_mapping fk_take_mapping(fk_text *text);

/* A thread's nanoseconds on a processor and in the queue for one, and how often it has run. The
 * first lags by up to a tick while it runs. */
typedef struct rec_schedule {
    int64_t run, queued, turns;
} rec_schedule;

bool fk_read_schedule(pid_t pid, pid_t tid, rec_schedule *schedule);

/* Where a thread is blocked. */
typedef struct rec_call {
    bool is_running; /* then nothing else is known */
    long number;     /* of its system call, or -1 outside one */
    uint64_t arguments[6], stack_pointer, pc;
} rec_call;

/* This needs permission to trace the thread. */
bool fk_read_call(pid_t pid, pid_t tid, rec_call *call);

/* Replaces `bytes` with up to `size` of a process's memory. */
void fk_read_memory(fk_buffer *bytes, pid_t pid, uint64_t address, size_t size);

/* Processor time, both user and system. */
static inline int64_t fk_time_used(const struct rusage *used)
{
    return (used->ru_utime.tv_sec + used->ru_stime.tv_sec) * SECOND +
           (used->ru_utime.tv_usec + used->ru_stime.tv_usec) * 1000;
}
