/* One recording: a profiler, and the program that it watches. */
#pragma once

#include "cli/record/child.h"
#include "core/io/output.h"
#include "record/record.h"

typedef struct cli_profiler cli_profiler;

typedef struct cli_plan {
    const cli_profiler *profiler;
    const char *const *command; /* ends with NULL; or is NULL, to watch `pid` */
    long pid;
    double duration; /* in seconds; 0 for as long as the program runs */
    bool leaves_runtimes;
    fk_record_options sampling;
} cli_plan;

typedef struct cli_session {
    const cli_plan *plan;
    void *state; /* the profiler's */
    cli_child program, helper;
    pid_t pid;       /* of the program, which stays when that has ended */
    bool has_run;    /* the program was let go, so there may be a recording */
    bool is_stopped; /* by us, since its time was up */
    fk_record_facts facts;
} cli_session;

/* While it records and after, a profiler has no file with a name but for a moment. So a signal
 * leaves nothing behind. */
struct cli_profiler {
    /* Leaves the program, if there is one, held. `stop` and `free` follow, whatever the result. */
    bool (*start)(cli_session *session, fk_log *log);
    /* Records for a moment. False once the program has ended. */
    bool (*step)(cli_session *session);
    /* Fills in the facts, if the program has run. */
    bool (*stop)(cli_session *session, fk_log *log);

    fk_loaded (*load)(cli_session *session, fk_profile *profile, const fk_load_options *options,
                      fk_log *log);
    /* Writes all of the recording, whatever `options` select. */
    bool (*keep)(cli_session *session, fk_output *output, const fk_load_options *options,
                 fk_log *log);
    void (*free)(cli_session *session);
};

extern const cli_profiler cli_time_profiler, cli_memory_profiler;

/* Records until the program ends, the time is up, or a signal comes. The profiler's `free` must
 * follow, whatever the result. */
bool cli_run_session(cli_session *session, const cli_plan *plan, fk_log *log);

/* $TMPDIR, or /tmp. */
const char *cli_temporary_folder(void);
