/* What is wrong with a recording. A profile carries these, so that `info` can list them, a check
 * can refuse a run that is not whole, and a saved profile keeps the warnings of its source.
 *
 * A remark on the options or on what was chosen is no diagnostic, and goes straight to the
 * log. */
#pragma once

#include "core/log.h"

typedef enum fk_fault {
    FK_CUT_SHORT,     /* or mostly unreadable. No check passes such input */
    FK_CUT_EVENT,     /* a trace ends inside an event. A check refuses that too */
    FK_LOST_SAMPLES,  /* while recording */
    FK_LEFT_OUT,      /* something with a cost is in the file, but is not counted */
    FK_BROKEN_STACKS, /* frames are missing, or had to be guessed */
    FK_MISSING_NAMES,
    FK_FEW_SAMPLES,
    FK_FAULT_COUNT
} fk_fault;

/* "cut-short" and so on. JSON reports and saved profiles hold these, so they must not change. */
const char *fk_fault_name(fk_fault fault);

/* "error" if no check may pass with it, and otherwise "warning". */
const char *fk_fault_severity(fk_fault fault);

/* For advice on how to record a Java program. */
#define FK_JFR_COMMAND "java -XX:StartFlightRecording=filename=app.jfr,settings=profile"

/* Any string except `cause` may be NULL. */
typedef struct fk_diagnostic {
    fk_fault fault;
    unsigned share;     /* of the cost that it affects, in percent; 0 if unknown */
    const char *advice; /* what the user can do about it */
    const char *cause;
    const char *file;
    bool is_minor; /* it affects too little to warn of, so only `info` lists it */
} fk_diagnostic;

/* All zeros is an empty list. It owns its strings, none of which is NULL. */
typedef FK_ARRAY(fk_diagnostic) fk_diagnostics;

/* Adds a copy. A fleet may have faults in thousands of files, so only the first of a kind
 * are kept. */
void fk_add_diagnostic(fk_diagnostics *list, fk_diagnostic diagnostic);

bool fk_has_fault(const fk_diagnostics *list, fk_fault fault);

/* "CAUSE; ADVICE", with "FILE: " before it if that is wanted. */
void fk_put_diagnostic(fk_buffer *out, const fk_diagnostic *diagnostic, bool names_file);

/* Passes them on as warnings. */
void fk_log_diagnostics(const fk_diagnostics *list, fk_log *log);

/* Leaves an empty list. */
void fk_diagnostics_free(fk_diagnostics *list);
