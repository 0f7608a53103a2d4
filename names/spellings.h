/* Our own naming policies. docs/formats.md and docs/runtimes.md state their rules. */
#pragma once

#include "names/naming.h"

/* The function's name as it is, with a mark if the reader asks for those of its kind. */
extern const fk_naming fk_plain_naming;

/* The same, for a format that knows each function's file but does not show it. */
extern const fk_naming fk_native_naming;

extern const fk_naming fk_perf_naming, fk_dtrace_naming, fk_stap_naming, fk_gdb_naming,
    fk_sample_naming, fk_jstack_naming, fk_heaptrack_naming, fk_jemalloc_naming, fk_jfr_naming,
    fk_speedscope_naming, fk_v8_naming;

/* The kind of code that one of perf's modules holds: FK_KERNEL, FK_JIT or 0. */
unsigned fk_perf_module_kind(fk_text module);

/* The parts that names/compat.c shares. */

/* Appends one of perf's names, whose arguments are already cut, and its mark. */
void fk_put_perf_name(fk_buffer *out, const fk_naming *naming, fk_text name, unsigned kind);

/* Appends a Java method, with its packages shortened if the policy says so. */
void fk_put_java_method(fk_buffer *out, const fk_naming *naming, fk_text method);

/* Appends "MODULE`", if the policy shows modules. */
void fk_put_sample_module(fk_buffer *out, const fk_naming *naming, fk_text module);
