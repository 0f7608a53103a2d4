#include "record/ledger.h"

#include "core/sort.h"

#include <unistd.h>

enum {
    NEAR = 2 << 20,  /* new pages lie together if no gap is wider */
    STRAY = 1 << 20, /* up to this much may well have had no touch of its own */
    TAIL = 32 << 20, /* the most that is filled between two touches */
    SLACK = 4096     /* by which the address of a touch may miss */
};

/* A run with this owner is still waiting for a touch. */
enum { UNCLAIMED = 0 };

static rec_holding *holding_of(rec_ledger *self, rec_owner owner)
{
    if (!fk_map_count(&self->owners)) /* so that its number is UNCLAIMED */
        FK_MAP_ENTRY(&self->owners, FK_KEY((rec_owner){REC_UNEXPLAINED}), rec_holding);
    return FK_MAP_ENTRY(&self->owners, FK_KEY(owner), rec_holding);
}

static rec_holding *holding_at(const rec_ledger *self, size_t number)
{
    return FK_MAP_AT(&self->owners, number, rec_holding);
}

static uint32_t number_of(rec_ledger *self, rec_owner owner)
{
    const rec_holding *holding = holding_of(self, owner);
    return (uint32_t)(holding - holding_at(self, 0));
}

rec_owner fk_ledger_owner(const rec_ledger *self, size_t number)
{
    rec_owner owner;
    memcpy(&owner, fk_map_key(&self->owners, number).data, sizeof owner);
    return owner;
}

static bool is_file(const rec_ledger *self, uint32_t number)
{
    return fk_ledger_owner(self, number).kind == REC_MAPPED_FILE;
}

static void add_run(rec_runs *runs, uint64_t start, uint64_t end, uint32_t owner)
{
    if (start >= end)
        return;
    if (runs->count && FK_LAST(*runs).end == start && FK_LAST(*runs).owner == owner)
        FK_LAST(*runs).end = end;
    else
        FK_PUSH(*runs, (rec_run){start, end, owner});
}

static int64_t bytes_in(const rec_run *runs, size_t count)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += runs[i].end - runs[i].start;
    return (int64_t)bytes;
}

/* Adds one range of resident pages to `runs`. Pages that were known keep their owners, and `*old`
 * moves past them. A shared page counts only in the process that had it first. */
static void carry_over(rec_ledger *self, rec_runs *runs, size_t *old, rec_range range,
                       const rec_scan *scan)
{
    uint32_t kind = range.file              ? REC_MAPPED_FILE
                    : scan->is_first_attach ? REC_BEFORE_ATTACH
                                            : REC_UNEXPLAINED;
    uint32_t owner = number_of(self, (rec_owner){kind, .file = range.file});
    bool counts = !range.is_shared || (!range.is_anonymous && !scan->is_fork);
    uint64_t at = range.start;
    for (; *old < self->runs.count && self->runs.items[*old].start < range.end; ++*old) {
        rec_run run = self->runs.items[*old];
        if (run.end <= at)
            continue;
        if (counts)
            add_run(runs, at, run.start, owner);
        uint64_t start = FK_MAX(at, run.start);
        at = FK_MIN(run.end, range.end);
        add_run(runs, start, at, range.file || is_file(self, run.owner) ? owner : run.owner);
        holding_at(self, run.owner)->kept += (int64_t)(at - start);
        if (run.end > range.end)
            break;
    }
    if (counts)
        add_run(runs, at, range.end, owner);
}

/* Replaces the runs by what is resident now, and notes who has given much back. */
static void take_ranges(rec_ledger *self, const rec_scan *scan)
{
    enum { REMEMBERED_SCANS = 3 };
    rec_runs runs = {0};
    for (size_t i = 0; i < self->runs.count; i++)
        holding_at(self, self->runs.items[i].owner)->before += bytes_in(&self->runs.items[i], 1);
    for (size_t i = 0, old = 0; i < scan->ranges->count; i++)
        carry_over(self, &runs, &old, scan->ranges->items[i], scan);
    self->scans++;
    for (size_t i = 0; i < self->runs.count; i++) {
        rec_holding *holding = holding_at(self, self->runs.items[i].owner);
        if (holding->kept < holding->before - holding->before / 5)
            holding->churns_until = self->scans + REMEMBERED_SCANS;
        holding->before = holding->kept = 0;
    }
    free(self->runs.items);
    self->runs = runs;
    self->counted = bytes_in(runs.items, runs.count);
}

static bool churns(const rec_ledger *self, uint32_t owner)
{
    return self->scans <= holding_at(self, owner)->churns_until;
}

/* The run at `address`, or an unclaimed one just beside it; or NULL. */
static const rec_run *run_near(const rec_runs *runs, uint64_t address)
{
    const rec_run *found = NULL;
    for (size_t i = fk_count_up_to(runs->items, runs->count, sizeof(rec_run), address + SLACK);
         runs->count && i-- && runs->items[i].end + SLACK > address;) {
        if (runs->items[i].owner == UNCLAIMED)
            return &runs->items[i];
        if (runs->items[i].start <= address && address < runs->items[i].end)
            found = &runs->items[i];
    }
    return found;
}

static int by_start(const void *a, const void *b)
{
    return FK_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* Pages can go and come back between two scans, as when a buffer is unmapped and another mapped in
 * its place. A touch among them shows that, if their owner has been giving pages back. Otherwise it
 * proves nothing, since the kernel has other reasons to make a page fault again. */
static void disown_reused(rec_ledger *self, uint64_t page)
{
    rec_runs reused = {0}, runs = {0};
    for (size_t i = 0; i < self->touches.count; i++) {
        const rec_touch *touch = &self->touches.items[i];
        const rec_run *run = run_near(&self->runs, touch->address);
        uint64_t at = touch->address - touch->address % page;
        uint64_t reach = (uint64_t)touch->faults * page;
        if (run && fk_ledger_owner(self, run->owner).kind == REC_STACK && churns(self, run->owner))
            FK_PUSH(reused,
                    (rec_run){at - FK_MIN(reach, at - run->start), FK_MIN(at + reach, run->end)});
    }
    if (!reused.count)
        return;
    FK_SORT(reused, by_start);
    for (size_t i = 0, next = 0; i < self->runs.count; i++) {
        rec_run run = self->runs.items[i];
        for (; next < reused.count && reused.items[next].start < run.end; next++) {
            add_run(&runs, run.start, reused.items[next].start, run.owner);
            add_run(&runs, FK_MAX(run.start, reused.items[next].start), reused.items[next].end,
                    UNCLAIMED);
            run.start = FK_MAX(run.start, reused.items[next].end);
        }
        add_run(&runs, run.start, run.end, run.owner);
    }
    FK_SWAP(self->runs, runs);
    free(runs.items);
    free(reused.items);
}

/* Takes the touches that fell on unclaimed pages, in order of address. The others are dropped,
 * unless they may have come too late for this scan. A touch counts for less if its owner gives
 * pages back, since the page that it touched may have been replaced. */
static rec_touches take_touches(rec_ledger *self, int64_t scanned_at)
{
    rec_touches taken = {0};
    size_t kept = 0;
    for (size_t i = 0; i < self->touches.count; i++) {
        rec_touch touch = self->touches.items[i];
        const rec_run *run = run_near(&self->runs, touch.address);
        if (run && run->owner == UNCLAIMED) {
            touch.address = FK_MIN(FK_MAX(touch.address, run->start), run->end - 1);
            touch.faults *= churns(self, number_of(self, touch.owner)) ? 1 : 8;
            FK_PUSH(taken, touch);
        } else if (!run && touch.time >= scanned_at) {
            self->touches.items[kept++] = touch;
        }
    }
    self->touches.count = kept;
    FK_SORT(taken, by_start);
    return taken;
}

/* Shares `runs` among `touches`, both in order, by the faults that each touch stands for. */
static void deal(rec_ledger *self, const rec_run *runs, size_t run_count, const rec_touch *touches,
                 size_t touch_count, uint64_t page)
{
    double all_faults = 0, faults = 0;
    for (size_t i = 0; i < touch_count; i++)
        all_faults += (double)touches[i].faults;
    uint64_t pages = (uint64_t)bytes_in(runs, run_count) / page, dealt = 0, at = runs->start;
    for (size_t i = 0; i < touch_count; i++) {
        faults += (double)touches[i].faults;
        uint64_t due = (uint64_t)(faults / all_faults * (double)pages + 0.5) * page;
        for (uint32_t owner = number_of(self, touches[i].owner); dealt < due;) {
            if (at == runs->end)
                at = (++runs)->start;
            uint64_t length = FK_MIN(due - dealt, runs->end - at);
            add_run(&self->runs, at, at + length, owner);
            at += length;
            dealt += length;
        }
    }
}

/* Moves the unclaimed runs out of the ledger. */
static rec_runs take_unclaimed(rec_ledger *self)
{
    rec_runs taken = {0};
    size_t kept = 0;
    for (size_t i = 0; i < self->runs.count; i++) {
        if (self->runs.items[i].owner == UNCLAIMED)
            FK_PUSH(taken, self->runs.items[i]);
        else
            self->runs.items[kept++] = self->runs.items[i];
    }
    self->runs.count = kept;
    return taken;
}

/* Pages without a touch near them are shared among all touches if they are few. If they are many,
 * they wait for one. */
static void claim(rec_ledger *self, const rec_touches *touches, uint64_t page)
{
    rec_runs unclaimed = take_unclaimed(self), strays = {0};
    for (size_t first = 0, end = 0, touch = 0; first < unclaimed.count; first = end) {
        const rec_run *runs = unclaimed.items;
        while (++end < unclaimed.count && runs[end].start - runs[end - 1].end <= NEAR) {
        }
        size_t first_touch = touch;
        while (touch < touches->count && touches->items[touch].address < runs[end - 1].end)
            touch++;
        if (touch > first_touch) {
            deal(self, &runs[first], end - first, &touches->items[first_touch], touch - first_touch,
                 page);
            continue;
        }
        rec_runs *into = bytes_in(&runs[first], end - first) <= STRAY ? &strays : &self->runs;
        for (size_t i = first; i < end; i++)
            FK_PUSH(*into, runs[i]);
    }
    if (strays.count)
        deal(self, strays.items, strays.count, touches->items, touches->count, page);
    FK_SORT(self->runs, by_start);
    free(unclaimed.items);
    free(strays.items);
}

static uint64_t next_address(const void *context, uint64_t at)
{
    const rec_ledger *self = context;
    size_t run = fk_count_up_to(self->runs.items, self->runs.count, sizeof(rec_run), at);
    uint64_t next = run < self->runs.count ? self->runs.items[run].start : UINT64_MAX;
    for (size_t i = 0; i < self->touches.count; i++)
        if (self->touches.items[i].address >= at)
            next = FK_MIN(next, self->touches.items[i].address);
    return next;
}

rec_guide fk_ledger_guide(const rec_ledger *self)
{
    return (rec_guide){next_address, self};
}

void fk_ledger_update(rec_ledger *self, const rec_scan *scan)
{
    uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    take_ranges(self, scan);
    disown_reused(self, page);
    rec_touches touches = take_touches(self, scan->time);
    if (touches.count)
        claim(self, &touches, page);
    free(touches.items);
}

void fk_ledger_add(rec_ledger *self, rec_moment moment, int64_t bytes, int64_t time)
{
    double faults = 0;
    for (size_t i = 0; i < self->touches.count; i++)
        faults += self->touches.items[i].time <= time ? (double)self->touches.items[i].faults : 0;
    for (size_t i = 0; i < self->touches.count; i++) {
        const rec_touch *touch = &self->touches.items[i];
        if (touch->time > time)
            continue;
        int64_t share = (int64_t)((double)bytes * ((double)touch->faults / faults));
        holding_of(self, touch->owner)->bytes[moment] += share;
        bytes -= share;
        faults -= (double)touch->faults;
    }
    holding_of(self, (rec_owner){REC_UNEXPLAINED})->bytes[moment] += bytes;
}

/* The last pages of a block may have been filled after its last touch. */
static uint32_t likely_owner(const rec_ledger *self, const rec_run *run)
{
    bool is_tail = run->owner == UNCLAIMED && run > self->runs.items && run[-1].end == run->start &&
                   fk_ledger_owner(self, run[-1].owner).kind == REC_STACK &&
                   bytes_in(run, 1) <= TAIL;
    return is_tail ? run[-1].owner : run->owner;
}

void fk_ledger_note(rec_ledger *self, rec_moment moment, rec_level level)
{
    uint32_t unseen = number_of(self, (rec_owner){level.unseen_kind});
    rec_holding *holdings = holding_at(self, 0);
    size_t count = fk_map_count(&self->owners);
    for (size_t i = 0; i < count; i++)
        holdings[i].bytes[moment] = 0;
    for (size_t i = 0; i < self->runs.count; i++)
        holdings[likely_owner(self, &self->runs.items[i])].bytes[moment] +=
            bytes_in(&self->runs.items[i], 1);
    holdings[unseen].bytes[moment] += level.unseen;

    int64_t sum = self->counted + level.unseen;
    if (sum <= level.bytes) {
        fk_ledger_add(self, moment, level.bytes - sum, level.time);
        return;
    }
    for (size_t i = 0; i < count && sum; i++) {
        int64_t *bytes = &holdings[i].bytes[moment];
        int64_t share = (int64_t)((double)level.bytes * ((double)*bytes / (double)sum));
        sum -= *bytes;
        level.bytes -= *bytes = share;
    }
}

void fk_ledger_forget_pages(rec_ledger *self)
{
    free(self->runs.items);
    self->runs = (rec_runs){0};
    self->counted = 0;
}

void fk_ledger_free(rec_ledger *self)
{
    fk_map_free(&self->owners);
    free(self->runs.items);
    free(self->touches.items);
}
