/* What a thread was doing, where its stack does not say. Each but the first is a frame on top of
 * the stack. */
#pragma once

#include "core/text.h"

typedef enum fk_activity {
    FK_RUNS,
    FK_RUNS_IN_KERNEL, /* where it may not be sampled */
    FK_RUNS_UNSAMPLED,
    FK_WAITS,
    FK_WAITS_FOR_PROCESSOR,
    FK_WAITS_FOR_LOCK,
    FK_WAITS_FOR_PIPE,
    FK_WAITS_FOR_FILE,
    FK_WAITS_FOR_CHILD,
    FK_SLEEPS,
    FK_ACTIVITY_COUNT
} fk_activity;

/* "[wait:lock]" and so on. */
const char *fk_activity_frame(fk_activity activity);

/* "lock" and so on, for a report. */
const char *fk_activity_words(fk_activity activity);

/* FK_RUNS for any other frame. */
fk_activity fk_activity_of_frame(fk_text frame);
