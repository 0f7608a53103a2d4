/* The recorded machine as time goes on: its threads, and what each process has mapped. */
#pragma once

#include "collapse/perf/data/code.h"
#include "symbols/kallsyms.h"
#include "symbols/mappings.h"

typedef struct pd_space {
    fk_mappings mappings; /* each is owned by a pd_code */
    /* Those from before an exec, to which the samples within execve still return. */
    fk_mappings replaced;
    /* No two spaces ever have the same, and it changes when a mapping is replaced. */
    uint32_t version;
    size_t users;
    char comm[16]; /* of the process's first thread */
} pd_space;

/* Who a sample is of. It has no padding, so two can be compared as bytes. */
typedef struct pd_who {
    int32_t pid, tid;
    char comm[16], process[16]; /* they need not end in a NUL */
} pd_who;

typedef struct pd_thread {
    pd_who who;
    pd_space *space;
    bool has_exited;
    struct pd_unfinished *unfinished; /* see samples.c, which frees it */
} pd_thread;

/* With its process's name, as that is now. */
static inline pd_who fk_perf_who(const pd_thread *thread)
{
    pd_who who = thread->who;
    memcpy(who.process, thread->space->comm, sizeof who.process);
    return who;
}

enum { PD_LINGERING_THREADS = 1024 };

/* All but the first start as zeros. */
typedef struct pd_machine {
    pd_codes codes;

    fk_table threads; /* by tid */
    pd_thread *last_thread;
    /* A thread is still sampled for a moment after its exit, so the latest are kept. */
    int32_t exited[PD_LINGERING_THREADS];
    size_t exits;

    pd_space kernel;
    fk_kernel_identity kernel_identity;
    uint32_t versions;
} pd_machine;

/* Follows a record about threads or mappings, and passes over any other. `record` has lost the
 * sample's fields at its end. False if it is too short. */
bool fk_perf_follow(pd_machine *machine, pd_record record);

/* Adds it if it is new. Valid until the next record is followed. */
pd_thread *fk_perf_thread(pd_machine *machine, int32_t pid, int32_t tid);

void fk_perf_machine_free(pd_machine *machine);
