#include "record/resident.h"

#include "record/calls.h"
#include "record/stops.h"

enum { KIB = 1 << 10, MIB = 1 << 20, SMALL_PAGE = 4 * KIB };

/* A child of vfork has its parent's very pages until its exec, and has fewer faults than this. */
enum { FAULTS_OF_A_FORK = 100 };

/* The bytes that count for a process. For a fork, only those that it does not share. */
static int64_t level_of(const rec_space *space)
{
    if (!space->is_fork)
        return space->resident;
    int64_t growth = space->scanned.time ? space->resident - space->scanned.resident : 0;
    return FK_MAX(space->ledger.counted + growth, 0);
}

static void note(rec_space *space, rec_moment moment, int64_t time, int64_t bytes)
{
    fk_ledger_note(&space->ledger, moment,
                   (rec_level){time, bytes, space->scanned.unseen,
                               space->is_older ? REC_BEFORE_ATTACH : REC_UNEXPLAINED});
}

/* This is put off until the ledger is about to change, since a peak may rise at every look. */
static void note_peak(const rec_resident *self, rec_space *space)
{
    if (space->is_peak_due)
        note(space, REC_AT_PEAK, self->peak_time, space->peak_level);
    space->is_peak_due = false;
}

/* A process may end while giving memory back, and the kernel's count then lags behind the scan. */
static void close_space(const rec_resident *self, rec_space *space)
{
    int64_t growth = FK_MAX(space->resident - space->scanned.resident, 0);
    int64_t found = space->ledger.counted + space->scanned.unseen + growth;
    if (!space->is_closed)
        note(space, REC_AT_EXIT, self->tasks->now, FK_MIN(level_of(space), found));
    space->is_closed = true;
}

static void take_touches(rec_resident *self)
{
    rec_store *store = self->tasks->store;
    for (size_t i = 0; i < store->touches.count; i++) {
        const rec_process *process =
            fk_table_find(&self->tasks->processes, FK_KEY(store->touches.items[i].pid));
        if (process && process->space)
            FK_PUSH(process->space->ledger.touches, store->touches.items[i].touch);
    }
    store->touches.count = 0;
}

static void add_space(rec_resident *self, rec_process *process, bool is_older)
{
    rec_space *space = process->space = fk_alloc(1, sizeof *space);
    *space = (rec_space){.process = process,
                         .id = process->pid,
                         .thread = fk_store_thread(self->tasks->store, process->pid, process->pid),
                         .is_older = is_older};
    FK_PUSH(self->spaces, space);
    FK_PUSH(self->living, space);
}

/* A child gets its space now, since it may end before the first look. */
void fk_resident_start(rec_resident *self, rec_tasks *tasks, rec_engine *engine)
{
    *self = (rec_resident){tasks, engine};
    fk_intern(&self->files, FK_TEXT(""));
    FK_EACH(rec_process, process, &tasks->processes)
        add_space(self, process, !tasks->options->is_child);
}

/* For a process that is new, or has run another program. */
static void begin_image(rec_resident *self, rec_space *space, const rec_stat *stat,
                        const rec_status *status)
{
    note_peak(self, space);
    fk_ledger_forget_pages(&space->ledger);
    space->is_older &= ++space->images == 1;
    space->is_fork = stat->is_fork && space->process->pid != self->tasks->options->pid;
    space->image = stat->image;
    space->high_mark = space->is_older || space->is_fork ? status->peak_memory : 0;
    memset(&space->scanned, 0, sizeof space->scanned);
    fk_refresh_process(self->tasks, space->process);
    space->thread = fk_store_thread(self->tasks->store, space->process->pid, space->process->pid);
}

/* The kernel's high mark shows a peak that came and went since it was last read. */
static void note_high_mark(rec_space *space, int64_t mark)
{
    space->highest = level_of(space);
    if (mark > FK_MAX(space->high_mark, space->resident))
        space->highest += mark - space->resident;
    space->high_mark = mark;
}

/* False once the process has ended. */
static bool read_counts(rec_resident *self, rec_space *space)
{
    rec_stat stat;
    rec_status status;
    space->new_faults = space->growth = 0;
    space->highest = level_of(space);
    if (!fk_read_stat(space->id, 0, &stat) || !fk_read_status(space->id, &status) ||
        !status.has_memory)
        return fk_find_living_thread(self->tasks, space->process->pid, &space->id);
    if (!stat.image)
        return true;
    if (stat.image != space->image)
        begin_image(self, space, &stat, &status);
    space->new_faults = stat.faults - space->faults;
    space->faults = stat.faults;
    space->processor_time = stat.processor_time;
    space->growth = status.resident - space->resident;
    space->resident = status.resident;
    note_high_mark(space, status.peak_memory);
    return true;
}

/* If the process ended while the peak was rising, fk_finish_memory needs its last touches. */
static void end_space(const rec_resident *self, rec_space *space)
{
    bool was_rising = space->is_peak_due;
    note_peak(self, space);
    close_space(self, space);
    fk_ledger_forget_pages(&space->ledger);
    if (!was_rising)
        space->ledger.touches.count = 0;
    if (space->process->space == space)
        space->process->space = NULL;
}

/* Readings that lie close together replace each other, so that a long recording has few. A peak is
 * never replaced by a lower reading. */
static void extend_course(rec_resident *self, int64_t level)
{
    enum { STEPS = 1000 };
    fk_counter *course = &self->course;
    fk_reading reading = {self->tasks->now, fk_whole((uint64_t)level)};
    if (!level || (course->count && FK_LAST(*course).value == reading.value))
        return;
    int64_t step = course->count > 1 ? (reading.time - course->items[0].time) / STEPS : 0;
    if (!step || reading.time - course->items[course->count - 2].time > step ||
        (reading.value < FK_LAST(*course).value &&
         FK_LAST(*course).value > course->items[course->count - 2].value))
        FK_PUSH(*course, reading);
    else
        FK_LAST(*course) = reading;
}

static void look_for_peak(rec_resident *self)
{
    int64_t level = 0;
    for (size_t i = 0; i < self->living.count; i++)
        level += self->living.items[i]->highest;
    if (level <= self->peak)
        return;
    extend_course(self, level);
    self->peak = level;
    self->peak_time = self->tasks->now;
    self->peak_number++;
    for (size_t i = 0; i < self->living.count; i++) {
        rec_space *space = self->living.items[i];
        space->peak_number = self->peak_number;
        space->peak_level = space->highest;
        space->is_peak_due = true;
    }
}

/* Perf events miss the faults that the kernel takes for an ordinary user. They are also far apart
 * for a while after a burst of faults, and one fault may then bring a huge page. */
static bool needs_stop(const rec_resident *self, const rec_space *space, const rec_thread *thread)
{
    rec_account *account = fk_store_account(self->tasks->store, thread->tid);
    account->faults = FK_MIN(account->faults, thread->faults);
    bool has_huge_pages = space->growth > MIB + space->new_faults * SMALL_PAGE;
    return thread->faults - account->faults >
           (self->engine->sample || has_huge_pages ? 0 : 2 * account->period + 16);
}

/* A stop cuts a blocked write short. So a thread that has lately been in one is stopped only if it
 * is still taking faults at this moment. */
static void look_at_thread(rec_resident *self, const rec_space *space, rec_thread *thread)
{
    rec_tasks *tasks = self->tasks;
    rec_stat stat;
    rec_call call;
    pid_t pid = thread->process->pid;
    if (!fk_read_stat(pid, thread->tid, &stat)) {
        fk_forget_thread(tasks, thread);
        return;
    }
    bool has_faulted = stat.faults != thread->faults;
    thread->faults = stat.faults;
    if (space->is_older && !space->scanned.time)
        fk_store_account(tasks->store, thread->tid)->faults = stat.faults;
    if (!has_faulted || thread->is_seized || !needs_stop(self, space, thread) ||
        !fk_read_call(pid, thread->tid, &call))
        return;
    if (!call.is_running && fk_may_be_partial(&call))
        thread->partial_until = tasks->now + SECOND;
    if (call.is_running &&
        (tasks->now >= thread->partial_until ||
         (fk_read_stat(pid, thread->tid, &stat) && stat.faults > thread->faults)))
        fk_request_stop(tasks, thread);
}

static void look_at_threads(rec_resident *self)
{
    for (rec_thread *thread = fk_table_first(&self->tasks->threads), *next; thread; thread = next) {
        next = fk_table_next(thread);
        const rec_space *space = thread->process->space;
        if (!space)
            fk_forget_thread(self->tasks, thread);
        else if (space->new_faults)
            look_at_thread(self, space, thread);
    }
}

void fk_look_at_memory(rec_resident *self)
{
    FK_EACH(rec_thread, thread, &self->tasks->threads)
        if (!thread->process->space)
            add_space(self, thread->process, false);
    take_touches(self);

    int64_t level = 0;
    size_t kept = 0;
    for (size_t i = 0; i < self->living.count; i++) {
        rec_space *space = self->living.items[i];
        if (!read_counts(self, space)) {
            end_space(self, space);
            continue;
        }
        self->living.items[kept++] = space;
        level += level_of(space);
    }
    self->living.count = kept;
    look_for_peak(self);
    extend_course(self, level);
    look_at_threads(self);
}

/* Memory that has gone is looked for at once, before other pages take its addresses. A fork's pages
 * become its own without a sign, when its parent writes to them or ends. */
static bool is_due(const rec_resident *self, const rec_space *space)
{
    enum { COST_FACTOR = 6, WAIT_FOR_STOPS = 50 * MILLISECOND, SLOW = 100 * MILLISECOND };
    int64_t age = self->tasks->now - space->scanned.time;
    int64_t notable = FK_MAX(space->resident / 100, 256 * KIB);
    int64_t fall = space->scanned.resident - space->resident;
    int64_t change = FK_MAX(llabs(fall), (space->faults - space->scanned.faults) * SMALL_PAGE);
    if (!space->image || (space->is_fork && !space->is_older && space->faults < FAULTS_OF_A_FORK) ||
        (self->tasks->seized.count && age < WAIT_FOR_STOPS + COST_FACTOR * space->scanned.cost))
        return false;
    if (fall > 5 * notable)
        return age > 2 * space->scanned.cost;
    if (change > notable)
        return age > COST_FACTOR * space->scanned.cost;
    return (change || space->is_fork) && age > SLOW + 5 * COST_FACTOR * space->scanned.cost;
}

/* While a program gives memory back, the kernel still counts pages that a scan no longer finds. So
 * pages are taken to be out of sight only if two scans miss them, and the count is not falling. */
static void note_missed(rec_space *space, int64_t resident_after)
{
    int64_t missed = FK_MAX(FK_MIN(space->resident, resident_after) - space->ledger.counted, 0);
    bool is_falling = space->growth < 0 || resident_after < space->resident;
    int64_t limit = is_falling ? space->scanned.unseen : space->scanned.missed;
    space->scanned.missed = space->is_fork ? 0 : missed;
    space->scanned.unseen =
        space->is_older && !space->scanned.time ? space->scanned.missed : FK_MIN(missed, limit);
}

static void scan(rec_resident *self, rec_space *space)
{
    int64_t start = fk_monotonic_time(), earlier_cost = fk_thread_time();
    rec_status status;
    take_touches(self);
    bool is_read =
        fk_read_pages(&self->ranges, &self->files, space->id, fk_ledger_guide(&space->ledger)) &&
        fk_read_status(space->id, &status) && status.has_memory;
    int64_t cost = fk_thread_time() - earlier_cost;
    if (self->engine->collect)
        self->engine->collect(self->engine);
    fk_take_stops(self->tasks);
    take_touches(self);
    if (!is_read) {
        space->scanned.time = start;
        return;
    }

    self->tasks->now = fk_monotonic_time();
    note_high_mark(space, status.peak_memory); /* the scan may have come after a peak */
    look_for_peak(self);
    bool was_at_peak = space->is_peak_due;
    int64_t distance = llabs(space->peak_level - space->ledger.counted);
    note_peak(self, space);
    earlier_cost = fk_thread_time();
    fk_ledger_update(&space->ledger, &(rec_scan){&self->ranges, start, space->is_fork,
                                                 space->is_older && !space->scanned.time});
    note_missed(space, status.resident);
    space->scanned.time = start;
    space->scanned.faults = space->faults;
    space->scanned.resident = space->resident;

    /* The peak is better seen from whichever scan is nearer to it. */
    space->is_peak_due =
        was_at_peak && llabs(space->peak_level - space->ledger.counted) <= distance;
    space->scanned.cost = cost + fk_thread_time() - earlier_cost;
}

void fk_scan_memory(rec_resident *self)
{
    for (size_t i = 0; i < self->living.count; i++)
        if (is_due(self, self->living.items[i]))
            scan(self, self->living.items[i]);
}

void fk_close_memory(rec_resident *self)
{
    fk_look_at_memory(self);
    for (size_t i = 0; i < self->living.count; i++) {
        rec_space *space = self->living.items[i];
        if (!space->is_closed && space->image)
            scan(self, space);
        close_space(self, space);
    }
}

const rec_space *fk_finish_memory(rec_resident *self, int64_t kernel_peak)
{
    rec_space *largest = NULL;
    for (size_t i = 0; i < self->spaces.count; i++) {
        rec_space *space = self->spaces.items[i];
        note_peak(self, space);
        if (space->peak_number != self->peak_number)
            fk_ledger_note(&space->ledger, REC_AT_PEAK, (rec_level){0});
        else if (!largest || space->peak_level > largest->peak_level)
            largest = space;
    }
    if (largest && kernel_peak > self->peak) { /* it went on growing after the last look */
        fk_ledger_add(&largest->ledger, REC_AT_PEAK, kernel_peak - self->peak, INT64_MAX);
        for (size_t i = 0; i < self->course.count; i++)
            if (self->course.items[i].value == fk_whole((uint64_t)self->peak))
                self->course.items[i].value = fk_whole((uint64_t)kernel_peak);
        self->peak = kernel_peak;
    }
    return largest;
}

void fk_resident_free(rec_resident *self)
{
    for (size_t i = 0; i < self->spaces.count; i++) {
        fk_ledger_free(&self->spaces.items[i]->ledger);
        free(self->spaces.items[i]);
    }
    free(self->spaces.items);
    free(self->living.items);
    free(self->ranges.items);
    free(self->course.items);
    fk_names_free(&self->files);
}
