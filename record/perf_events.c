/* The engine that has the kernel sample the program, by its clock or at page faults. The samples
 * wait in a ring for each processor, as the records that perf.data holds. */
#include "record/engine.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    USUAL_FREQUENCY = 997,
    FREQUENCY_FOR_MEMORY = 2000,
    LARGEST_RING = 8 << 20,
    SMALLEST_RING = 128 << 10,
    ALL_RINGS = 128 << 20,
    ALL_RINGS_FOR_MEMORY = 16 << 20
};

typedef struct ring {
    struct perf_event_mmap_page *page; /* the data follows it */
    int fd;
    uint64_t tail;
    fk_buffer unwrapped; /* the next record, if it goes round the end */
    pd_record next;      /* of type 0 if it has not been looked at */
    uint64_t next_time, next_size;
} ring;

typedef struct perf_engine {
    rec_engine engine;
    rec_store *store;
    struct perf_event_attr attributes;
    size_t ring_size;
    FK_ARRAY(ring) rings;
    FK_ARRAY(int) events;
} perf_engine;

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static struct perf_event_attr attributes_for(const fk_record_options *options)
{
    struct perf_event_attr attributes = {
        .type = PERF_TYPE_SOFTWARE,
        .size = sizeof attributes,
        .config = PERF_COUNT_SW_CPU_CLOCK,
        .sample_period =
            (uint64_t)(SECOND / (options->frequency ? options->frequency : USUAL_FREQUENCY)),
        .sample_type = PD_IP | PD_TID | PD_TIME | PD_CALLCHAIN,
        .disabled = options->is_child,
        .enable_on_exec = options->is_child,
        .inherit = true,
        .exclude_hv = true,
        .mmap = true,
        .mmap2 = true,
        .comm = true,
        .comm_exec = true,
        .task = true,
        .sample_id_all = true,
        .use_clockid = true,
        .clockid = CLOCK_MONOTONIC,
        .watermark = true};
    if (options->is_memory) { /* the kernel adapts the period, down to every fault */
        attributes.config = PERF_COUNT_SW_PAGE_FAULTS;
        attributes.freq = attributes.exclude_callchain_kernel = true;
        attributes.sample_freq =
            (uint64_t)(options->frequency ? options->frequency : FREQUENCY_FOR_MEMORY);
        attributes.sample_type |= PD_ADDR | PD_PERIOD;
    }
    if (!options->has_frame_pointers) {
        attributes.sample_type |= PD_REGS_USER | PD_STACK_USER;
        attributes.exclude_callchain_user = true;
        attributes.sample_regs_user = REC_REGISTER_MASK;
        attributes.sample_stack_user = (uint32_t)(options->stack_size + 7) & ~7U;
    }
    return attributes;
}

static void close_events(perf_engine *self)
{
    for (size_t i = 0; i < self->rings.count; i++) {
        munmap(self->rings.items[i].page, page_size() + self->ring_size);
        fk_buffer_free(&self->rings.items[i].unwrapped);
    }
    for (size_t i = 0; i < self->events.count; i++)
        close(self->events.items[i]);
    self->rings.count = self->events.count = self->engine.descriptors.count = 0;
}

/* All the threads' events on one processor share a ring. */
static bool open_on(perf_engine *self, int processor, const rec_ids *threads)
{
    int first = -1;
    for (size_t i = 0; i < threads->count; i++) {
        int fd = (int)syscall(SYS_perf_event_open, &self->attributes, threads->items[i], processor,
                              -1, PERF_FLAG_FD_CLOEXEC);
        if (fd < 0 &&
            (errno == ESRCH || errno == ENODEV)) /* it has ended, or the processor is off */
            continue;
        if (fd < 0)
            return false;
        FK_PUSH(self->events, fd);
        if (first >= 0) {
            if (ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, first) != 0)
                return false;
            continue;
        }
        void *page = mmap(NULL, page_size() + self->ring_size, PROT_READ | PROT_WRITE, MAP_SHARED,
                          first = fd, 0);
        if (page == MAP_FAILED) {
            errno = ENOMEM;
            return false;
        }
        FK_PUSH(self->rings, (ring){page, fd});
        FK_PUSH(self->engine.descriptors, (struct pollfd){fd, POLLIN});
    }
    return true;
}

static bool open_events(perf_engine *self, const rec_ids *threads)
{
    bool ok = true;
    self->attributes.wakeup_watermark = (uint32_t)self->ring_size / 4;
    for (int processor = 0; ok && processor < sysconf(_SC_NPROCESSORS_CONF); processor++)
        ok = open_on(self, processor, threads);
    int error = errno;
    if (!ok)
        close_events(self);
    errno = error;
    return self->rings.count > 0;
}

/* False if the ring has no more. */
static bool peek(const perf_engine *self, ring *from)
{
    if (from->next.type)
        return true;
    if (from->tail == atomic_load((_Atomic uint64_t *)(void *)&from->page->data_head))
        return false;
    fk_text data = {(const char *)from->page + page_size(), self->ring_size};
    fk_text bytes = fk_tail(data, from->tail % self->ring_size);
    struct perf_event_header header;
    memcpy(&header, bytes.data, sizeof header);
    if (header.size > bytes.length) {
        fk_put(fk_cleared(&from->unwrapped), bytes);
        fk_put(&from->unwrapped, fk_head(data, header.size - bytes.length));
        bytes = fk_buffer_text(&from->unwrapped);
    }
    pd_sample identity;
    from->next = (pd_record){
        header.type, header.misc, {fk_tail(fk_head(bytes, header.size), sizeof header)}};
    fk_perf_parse_identity(&self->store->recording, &from->next, &identity);
    from->next_time = identity.time;
    from->next_size = header.size;
    return true;
}

static void add_fault(rec_store *store, const pd_sample *sample, fk_cursor fields)
{
    fk_take_bytes(&fields, 3 * sizeof(uint64_t)); /* the instruction, the ids and the time */
    rec_account *account = fk_store_account(store, sample->tid);
    account->faults += account->period = (int64_t)sample->period;
    fk_store_add_touch(store, sample->pid, sample->tid,
                       (rec_touch){fk_take_u64(&fields), (int64_t)sample->time, account->period});
}

static void take(rec_store *store, pd_record record)
{
    pd_sample sample;
    if (record.type == PD_LOST) {
        fk_take_u64(&record.body); /* the event's id */
        store->lost_samples += fk_take_u64(&record.body);
    } else if (record.type != PD_SAMPLE) {
        fk_store_follow(store, record);
    } else if (fk_perf_parse_sample(&store->recording, record, &sample)) {
        fk_store_unwind_sample(store, &sample, record.misc & PD_MODE_MASK);
        if (sample.event->fields & PD_ADDR)
            add_fault(store, &sample, record.body);
        else
            fk_store_add(store, (rec_sample){sample.pid, sample.tid, fk_store_keep_stack(store),
                                             FK_RUNS, (int64_t)(sample.time - sample.period),
                                             (int64_t)sample.period});
    }
}

/* In time order, so that a sample on one processor follows the mapping that was made on another. */
static void collect(rec_engine *engine)
{
    perf_engine *self = (perf_engine *)engine;
    for (uint64_t now = (uint64_t)fk_monotonic_time();;) {
        ring *oldest = NULL;
        for (ring *each = self->rings.items; each < self->rings.items + self->rings.count; each++)
            if (peek(self, each) && each->next_time <= now &&
                (!oldest || each->next_time < oldest->next_time))
                oldest = each;
        if (!oldest)
            return;
        take(self->store, oldest->next);
        oldest->next.type = 0;
        atomic_store((_Atomic uint64_t *)(void *)&oldest->page->data_tail,
                     oldest->tail += oldest->next_size);
    }
}

static void free_engine(rec_engine *engine)
{
    perf_engine *self = (perf_engine *)engine;
    close_events(self);
    free(self->rings.items);
    free(self->events.items);
    free(engine->descriptors.items);
    free(self);
}

/* Most users may not sample the kernel, and may lock only so much memory. */
static bool open_what_is_allowed(perf_engine *self, const rec_ids *threads, size_t all_rings)
{
    for (self->ring_size = LARGEST_RING;
         self->ring_size > SMALLEST_RING &&
         self->ring_size * (size_t)sysconf(_SC_NPROCESSORS_CONF) > all_rings;)
        self->ring_size /= 2;
    while (!open_events(self, threads)) {
        if (errno == ENOMEM && self->ring_size > SMALLEST_RING)
            self->ring_size /= 2;
        else if (errno != ENOMEM && !self->attributes.exclude_kernel)
            self->attributes.exclude_kernel = self->attributes.exclude_callchain_kernel = true;
        else
            return false;
    }
    return true;
}

rec_engine *fk_perf_engine_new(rec_store *store, const fk_record_options *options)
{
    perf_engine *self = fk_alloc(1, sizeof *self);
    *self = (perf_engine){
        {.period = SECOND / (options->frequency ? options->frequency : USUAL_FREQUENCY),
         .tick = options->is_memory ? MILLISECOND : 20 * MILLISECOND,
         .follows_programs = true,
         .collect = collect,
         .free = free_engine},
        store,
        attributes_for(options)};
    rec_ids threads = fk_list_family_threads(options->pid);
    bool is_open =
        open_what_is_allowed(self, &threads, options->is_memory ? ALL_RINGS_FOR_MEMORY : ALL_RINGS);
    int error = errno;
    free(threads.items);
    if (!is_open) {
        free_engine(&self->engine);
        errno = error;
        return NULL;
    }
    bool sees_kernel = !self->attributes.exclude_kernel;
    self->engine.words = sees_kernel ? "perf events" : "perf events, without the kernel's stacks";
    self->engine.unsampled = sees_kernel ? FK_RUNS_UNSAMPLED : FK_RUNS_IN_KERNEL;
    fk_perf_add_event(&store->recording, FK_KEY(self->attributes), FK_TEXT(""));
    return &self->engine;
}
