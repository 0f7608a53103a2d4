/* At each tick every thread gets a look, which keeps its books. What the kernel says it has run is
 * charged to samples, or else to a frame that says it was missed. The rest of the clock's time is
 * charged to its waits. A thread that has not run since the last look costs one read. */
#pragma once

#include "record/engine.h"

void fk_look_at_threads(rec_tasks *tasks, const rec_engine *engine);

/* Charges what is left of every thread's time. */
void fk_close_books(rec_tasks *tasks, const rec_engine *engine);
