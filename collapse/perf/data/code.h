/* The code that a recording's addresses point into, and the distinct places in it. */
#pragma once

#include "collapse/perf/data/recording.h"
#include "core/table.h"
#include "symbols/jit.h"
#include "symbols/mappings.h"
#include "symbols/symbolizer.h"
#include "symbols/unwind.h"

typedef enum pd_code_kind {
    PD_UNMAPPED,
    PD_FILE,
    PD_JIT,
    PD_KERNEL,  /* or one of its modules */
    PD_PROGRAM, /* one function that was loaded into the kernel, as BPF is */
} pd_code_kind;

typedef struct pd_code {
    pd_code_kind kind;
    fk_text label; /* as perf prints the module */
    bool is_prepared;

    fk_module *module; /* a file's */
    bool is_deleted;
    uint64_t device, inode; /* 0 if unknown */
    int32_t pid;            /* the last process to map it */
    fk_unwind_table *unwind_table;
    bool has_sought_unwind_table, has_sought_debug_frame;

    fk_text dump_path;    /* a JIT's */
    fk_mappings mappings; /* in no order, up to its first sample */
    fk_jit_code *jit;
    bool has_times;
} pd_code;

/* An offset in a file, or otherwise an address. */
typedef struct pd_location {
    pd_code *code;
    uint64_t address;
    bool is_return; /* `address` is one less than was recorded, so that it lies in the call */
    fk_text jit_name;
} pd_location;

/* All but the first five start as zeros. */
typedef struct pd_codes {
    const pd_recording *recording;
    fk_symbolizer *symbolizer;
    const char *sysroot; /* or NULL */
    const char *path;    /* the recording's, or NULL */

    bool is_live; /* the programs still run, so a JIT's names are yet to come */

    fk_table by_key;
    FK_ARRAY(struct pd_known_location) locations;
    fk_index index;
    fk_arena texts;
} pd_codes;

/* All but the path may be unknown. In two containers, one path may be two files. */
typedef struct pd_file {
    fk_text path, build_id;
    uint64_t device, inode;
} pd_file;

/* The code of this kind, with this path for its label. It is added if it is new, and keeps its
 * address. */
pd_code *fk_perf_code(pd_codes *codes, pd_code_kind kind, pd_file file);

/* What the process compiled itself. */
pd_code *fk_perf_jit_code(pd_codes *codes, int32_t pid);

/* Locations are numbered from 0 as they are met. The code must have been prepared. */
uint32_t fk_perf_location_number(pd_codes *codes, pd_location location);
const pd_location *fk_perf_location(const pd_codes *codes, uint32_t number);

bool fk_perf_is_in_stub(const pd_location *location);

/* NULL if there is none. */
const fk_unwind_rule *fk_perf_unwind_rule(pd_codes *codes, uint32_t number);

/* Frees the symbolizer too. */
void fk_perf_codes_free(pd_codes *codes);
