/* A sample's stack, as the numbers of its locations, leaf first: from its call chain, its branch
 * records or its copy of the user's stack. */
#pragma once

#include "collapse/perf/data/locator.h"
#include "collapse/perf/data/sample.h"

/* What is wrong with a stack. */
typedef enum pd_flaw {
    PD_SOUND,
    PD_NO_CALL_GRAPH,
    PD_NO_FRAME_POINTERS,
    PD_COPY_TOO_SMALL,
    PD_NO_UNWINDER,
    PD_UNKNOWN_ARCHITECTURE,
    PD_FLAW_COUNT
} pd_flaw;

typedef FK_ARRAY(uint32_t) pd_frames;

/* All zeros to start with; free(frames.items) releases it. */
typedef struct pd_stack {
    pd_frames frames;
    pd_flaw flaw;
    bool is_whole;    /* it was unwound to a frame that says it is the first */
    bool is_deferred; /* its user part comes later, in a record with this cookie */
    uint64_t cookie;
} pd_stack;

void fk_perf_find_stack(pd_locator *locator, const pd_thread *thread, const pd_sample *sample,
                        unsigned mode, pd_stack *stack);

/* Appends the user part that was deferred: a call chain without markers. */
void fk_perf_complete_stack(pd_locator *locator, const pd_thread *thread, uint64_t time,
                            fk_cursor chain, pd_stack *stack);
