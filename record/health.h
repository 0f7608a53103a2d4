/* Tells the user what a recording lacks, and how to get it. */
#pragma once

#include "collapse/perf/data/batch.h"
#include "collapse/reader.h"
#include "record/options.h"
#include "record/store.h"

/* All zeros to start with; fk_table_free(unnamed) releases it. */
typedef struct rec_health {
    fk_count total;     /* the processor time, or the memory at the peak */
    fk_table unnamed;   /* of fk_count, by pd_code: the part that ends in it without a name */
    fk_count in_kernel; /* the part that has no stack, as this user may not sample the kernel */
    fk_count in_python; /* the part that ends in its interpreter */
    bool has_python_names;

    fk_count with_waits;          /* all the time that was recorded */
    fk_count in_java_interpreter; /* of that, or of the memory */
} rec_health;

/* Notes a part of the total that ends at `leaf`. */
void fk_note_leaf(rec_health *self, const pd_spelt_location *leaf, fk_count value);

void fk_report_health(fk_reader *reader, const rec_health *self, const rec_store *store,
                      const fk_record_options *options);
