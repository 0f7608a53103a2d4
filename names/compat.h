/* The naming policies of --compat: each spells frames exactly as the tool that we replace does,
 * faults and all, for people who compare with stored baselines. */
#pragma once

#include "names/naming.h"

/* Names stay as they are, but a ';' makes two frames. */
extern const fk_naming fk_compat_plain_naming;

extern const fk_naming fk_compat_perf_naming, fk_compat_dtrace_naming, fk_compat_stap_naming,
    fk_compat_gdb_naming, fk_compat_sample_naming, fk_compat_jstack_naming,
    fk_compat_heaptrack_naming, fk_compat_jemalloc_naming, fk_compat_jfr_naming;
