#include "record/health.h"

#include "symbols/libdw.h"

/* The percentage from which a fault is worth a line. */
enum { REAL_SHARE = 5 };

static bool is_python(const pd_code *code)
{
    fk_text name = fk_base_name(code->label);
    return code->kind == PD_FILE &&
           (fk_starts_with(name, "python") || fk_starts_with(name, "libpython"));
}

void fk_note_leaf(rec_health *self, const pd_spelt_location *leaf, fk_count value)
{
    if (is_python(leaf->location.code))
        self->in_python += value;
    else if (!leaf->functions[0]->at.function.name.length)
        *FK_TABLE_ENTRY(&self->unnamed, FK_KEY(leaf->location.code), fk_count) += value;
}

static void diagnose_unnamed(fk_reader *reader, const rec_health *self, const char *whole)
{
    FK_EACH(const fk_count, time, &self->unnamed) {
        const pd_code *code;
        memcpy(&code, fk_table_key(time).data, sizeof code);
        unsigned share = (unsigned)fk_percent(*time, self->total);
        if (share >= REAL_SHARE && code->kind == PD_JIT)
            fk_diagnose(
                reader,
                (fk_diagnostic){
                    FK_MISSING_NAMES, share,
                    "start node with --perf-basic-prof, or java with -XX:+PreserveFramePointer and "
                    "then run \"jcmd PID Compiler.perfmap\"; or use the runtime's own profiler"},
                "%u%% of the %s is in compiled code without names", share, whole);
        else if (share >= REAL_SHARE && code->module && code->module->elf)
            fk_diagnose(reader,
                        (fk_diagnostic){FK_MISSING_NAMES, share,
                                        "build it without stripping, or install its debug symbols"},
                        "%u%% of the %s is in %s, which is stripped", share, whole,
                        code->label.data);
        else if (share >= REAL_SHARE && code->module)
            fk_diagnose(reader, (fk_diagnostic){FK_MISSING_NAMES, share, "give --binary"},
                        "%u%% of the %s is in %s, which cannot be read (%s)", share, whole,
                        code->label.data, code->module->problem);
    }
}

static void diagnose_python(fk_reader *reader, const rec_health *self, const char *whole)
{
    unsigned share = (unsigned)fk_percent(self->in_python, self->total);
    if (share >= REAL_SHARE && !self->has_python_names)
        fk_diagnose(reader,
                    (fk_diagnostic){FK_MISSING_NAMES, share,
                                    "start Python 3.12 or later with -X perf, or use py-spy"},
                    "%u%% of the %s is in Python, whose functions have no names", share, whole);
}

static void diagnose_java(fk_reader *reader, fk_count part, fk_count total, const char *whole)
{
    unsigned share = (unsigned)fk_percent(part, total);
    if (share >= REAL_SHARE)
        fk_diagnose(
            reader,
            (fk_diagnostic){FK_MISSING_NAMES, share,
                            "for every method, with lines, locks and objects, use " FK_JFR_COMMAND},
            "%u%% of the %s is in interpreted Java methods, which have no names", share, whole);
}

/* A short program spends much of its time on being started, which is of no interest. */
static void diagnose_kernel(fk_reader *reader, const rec_health *self)
{
    enum { LEAST_SHARE = 20, LEAST_TIME = 50 * MILLISECOND };
    unsigned share = (unsigned)fk_percent(self->in_kernel, self->total);
    if (share >= LEAST_SHARE && self->in_kernel >= fk_whole(LEAST_TIME))
        fk_diagnose(
            reader,
            (fk_diagnostic){FK_BROKEN_STACKS, share,
                            "record with --engine ptrace to see which code called the kernel"},
            "%u%% of the processor time is in the kernel, which this user may not sample", share);
}

static unsigned share_of(uint64_t part, uint64_t whole)
{
    return whole ? (unsigned)(100 * part / whole) : 0;
}

/* No memory is lost with a sample. At worst it is unexplained, and the picture shows that. */
static void diagnose_stacks(fk_reader *reader, const rec_store *store, bool is_memory)
{
    unsigned share = share_of(store->lost_samples, store->stacks + store->lost_samples);
    if (store->lost_samples && !is_memory)
        fk_diagnose(reader,
                    (fk_diagnostic){FK_LOST_SAMPLES, share, "lower --frequency or --stack-size",
                                    .is_minor = !share},
                    "%s%u%% of the samples were lost", share ? "" : "under ", FK_MAX(share, 1));
    if ((share = share_of(store->flawed[PD_COPY_TOO_SMALL], store->stacks)) >= REAL_SHARE)
        fk_diagnose(reader,
                    (fk_diagnostic){FK_BROKEN_STACKS, share,
                                    "give --engine ptrace, which copies stacks of any depth"},
                    "%u%% of the stacks are deeper than --stack-size, and lack their outer frames",
                    share);
    if ((share = share_of(store->flawed[PD_NO_FRAME_POINTERS], store->stacks)) >= 25)
        fk_diagnose(reader, (fk_diagnostic){FK_BROKEN_STACKS, share, "leave out --frame-pointers"},
                    "%u%% of the stacks stop at their first frame, in code without frame pointers",
                    share);
    if (store->flawed[PD_NO_UNWINDER])
        fk_diagnose(reader, (fk_diagnostic){FK_BROKEN_STACKS, .advice = fk_libdw_problem()},
                    "only code with frame pointers has its callers");
}

void fk_report_health(fk_reader *reader, const rec_health *self, const rec_store *store,
                      const fk_record_options *options)
{
    const char *whole = options->is_memory ? "memory" : "processor time";
    diagnose_stacks(reader, store, options->is_memory);
    diagnose_kernel(reader, self);
    diagnose_unnamed(reader, self, whole);
    diagnose_python(reader, self, whole);
    if (options->is_wall)
        diagnose_java(reader, self->in_java_interpreter, self->with_waits, "time");
    else
        diagnose_java(reader, self->in_java_interpreter, self->total, whole);
}
