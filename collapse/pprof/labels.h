/* The labels of a sample: its thread, its time, the one that --by-label names, and its tags. */
#pragma once

#include "collapse/pprof/tables.h"

enum { THREAD_ID, THREAD_NAME, PROCESS_ID, PROCESS_NAME, THREAD_FIELD_COUNT };

/* The first two fields are the caller's to set, and the rest start as zeros. */
typedef struct pprof_labels {
    const pprof_file *file;
    const char *chosen_key; /* or NULL */
    fk_table keys;          /* all that were met, if one is chosen */

    /* Of the current sample. */
    fk_buffer thread[THREAD_FIELD_COUNT], chosen, tags, number;
    fk_text root;
    int64_t time;
} pprof_labels;

/* Forgets the last sample's. */
void fk_pprof_clear_labels(pprof_labels *self);

void fk_pprof_take_label(pprof_labels *self, fk_text message);

/* NULL if there is none, or if it is not wanted. */
const fk_thread *fk_pprof_thread(const pprof_labels *self);

/* Pushes the frames of the labels that the stack starts with. */
void fk_pprof_push_labels(const pprof_labels *self);

/* Fails the reader if no sample had the chosen label, and frees them. */
void fk_pprof_finish_labels(pprof_labels *self);
