#include "collapse/perf/data/health.h"

#include "symbols/libdw.h"

/* The percentage from which a fault is worth a line. */
enum { REAL_SHARE = 5, REAL_SHARE_LOST = 1 };

static const struct {
    const char *cause, *advice;
    unsigned least_share;
} flaws[PD_FLAW_COUNT] = {
    [PD_NO_CALL_GRAPH] = {"have no call graph", "record with --call-graph dwarf, or -g",
                          REAL_SHARE},
    /* Even a program that has frame pointers spends time in a C library that has none. */
    [PD_NO_FRAME_POINTERS] =
        {"stop at their first frame, in code without frame pointers",
         "record with --call-graph dwarf, or build with -fno-omit-frame-pointer", 25},
    [PD_COPY_TOO_SMALL] = {"lack their outer frames, as too little of the stack was copied",
                           "record with a larger size, up to --call-graph dwarf,65528 (for "
                           "flamekit record, --stack-size)",
                           REAL_SHARE},
    [PD_NO_UNWINDER] = {"lack callers, as DWARF stacks cannot be unwound", NULL, REAL_SHARE},
    [PD_UNKNOWN_ARCHITECTURE] =
        {"lack callers, as DWARF stacks are unwound only for x86-64 and aarch64",
         "give the output of perf script instead", REAL_SHARE},
};

void fk_perf_note_health(pd_health *health, pd_flaw flaw, const pd_unnamed *unnamed)
{
    health->samples++;
    health->flawed[flaw]++;
    health->in_kernel += unnamed->has_kernel;
    if (unnamed->code)
        ++*FK_TABLE_ENTRY(&health->unnamed, FK_KEY(unnamed->code), uint64_t);
}

static unsigned share_of(uint64_t part, uint64_t whole)
{
    return part ? (unsigned)(100 * (double)part / (double)whole + 0.5) : 0;
}

/* One line for the files, or one for the JITs, which names the one with the most samples. */
static void report_unnamed(fk_reader *reader, const pd_health *health, pd_code_kind kind)
{
    const pd_code *worst = NULL, *code;
    uint64_t most = 0, all = 0;
    size_t others = 0;
    FK_EACH(const uint64_t, samples, &health->unnamed) {
        memcpy(&code, fk_table_key(samples).data, sizeof code);
        if (code->kind != kind)
            continue;
        others += worst != NULL;
        all += *samples;
        worst = *samples > most ? code : worst;
        most = FK_MAX(most, *samples);
    }
    unsigned share = share_of(all, health->samples);
    if (!worst || share < REAL_SHARE)
        return;
    char more[48] = "";
    if (others)
        snprintf(more, sizeof more, " and %zu more", others);
    if (kind == PD_JIT) {
        const char *advice = "have the runtime write it (java -XX:+UnlockDiagnosticVMOptions "
                             "-XX:+DumpPerfMapAtExit, node --perf-basic-prof)";
        fk_diagnose(reader, (fk_diagnostic){FK_MISSING_NAMES, share, advice},
                    "%u%% of the samples are in compiled code without names, as there is no %s%s",
                    share, worst->label.data, more);
        return;
    }
    const fk_module *module = worst->module;
    fk_diagnose(reader, (fk_diagnostic){FK_MISSING_NAMES, share, "give --binary or --sysroot"},
                "%u%% of the samples are in %s%s, which %s missing or rebuilt (%s%s%s)", share,
                module->path.data, more, others ? "are" : "is",
                fk_is(module->path, module->file) ? "" : module->file,
                fk_is(module->path, module->file) ? "" : ": ", module->problem);
}

void fk_perf_report_health(fk_reader *reader, const pd_health *health, uint64_t recorded,
                           uint64_t lost, const char *kernel_problem)
{
    unsigned share = share_of(lost, recorded + FK_MIN(lost, UINT64_MAX - recorded));
    if (share >= REAL_SHARE_LOST)
        fk_diagnose(reader,
                    (fk_diagnostic){FK_LOST_SAMPLES, share,
                                    "record with a lower frequency (-F) or larger buffers (-m)"},
                    "%u%% of the samples were lost while recording", share);
    else if (lost)
        fk_diagnose(reader, (fk_diagnostic){FK_LOST_SAMPLES, .is_minor = true},
                    "under 1%% of the samples were lost while recording");
    report_unnamed(reader, health, PD_FILE);
    report_unnamed(reader, health, PD_JIT);
    for (pd_flaw flaw = PD_SOUND + 1; flaw < PD_FLAW_COUNT; flaw++)
        if ((share = share_of(health->flawed[flaw], health->samples)) >= flaws[flaw].least_share)
            fk_diagnose(
                reader,
                (fk_diagnostic){FK_BROKEN_STACKS, share,
                                flaw == PD_NO_UNWINDER ? fk_libdw_problem() : flaws[flaw].advice},
                "%u%% of the samples %s", share, flaws[flaw].cause);
    if (kernel_problem && (share = share_of(health->in_kernel, health->samples)) >= REAL_SHARE)
        fk_diagnose(reader, (fk_diagnostic){FK_MISSING_NAMES, share},
                    "%u%% of the samples are in the kernel, without names, as %s", share,
                    kernel_problem);
}

void fk_perf_health_free(pd_health *health)
{
    fk_table_free(&health->unnamed);
}
