#include "collapse/perf/data/stacks.h"

#include "core/limits.h"
#include "symbols/libdw.h"

/* The markers in a call chain, which say whose addresses follow. */
#define FIRST_MARKER ((uint64_t)-4095)
#define KERNEL_MARKER ((uint64_t)-128)
#define USER_MARKER ((uint64_t)-512)
#define DEFERRED_MARKER ((uint64_t)-640)

enum { PREFETCHED_STACK = 2048, CACHE_LINE = 64 };
enum { UNUSED = -1, PC = FK_REGISTER_COUNT };

/* For each register that perf can record, in the order of its mask, the DWARF number. */
static const signed char x86_64_registers[] = {
    0,      3,      2,      1,      4, 5, 6,  7,  PC, UNUSED, UNUSED, UNUSED,
    UNUSED, UNUSED, UNUSED, UNUSED, 8, 9, 10, 11, 12, 13,     14,     15};

typedef struct walker {
    pd_locator *locator;
    const pd_thread *thread;
    pd_stack *stack;
    pd_context context;
    size_t first_of_user; /* among the frames */
} walker;

static pd_codes *codes_of(const walker *self)
{
    return &self->locator->machine->codes;
}

static inline uint32_t push(walker *self, uint64_t address, bool is_return)
{
    uint32_t number = fk_perf_locate(self->locator, &self->context, address, is_return);
    FK_PUSH(self->stack->frames, number);
    return number;
}

static bool is_mapped(const walker *self, uint32_t number)
{
    return fk_perf_location(codes_of(self), number)->code->kind != PD_UNMAPPED;
}

static void enter_mode(walker *self, unsigned mode)
{
    self->context.space = mode == PD_KERNEL_MODE ? &self->locator->machine->kernel
                          : mode == PD_USER_MODE ? self->thread->space
                                                 : NULL;
    if (mode == PD_USER_MODE)
        self->first_of_user = self->stack->frames.count;
}

static void follow_chain(walker *self, fk_cursor chain, bool stops_at_user)
{
    bool is_return = false, has_met_user = false, is_garbage = false;
    while (chain.rest.length) {
        uint64_t address = fk_take_u64(&chain);
        if (address < FIRST_MARKER) {
            /* What follows a frame that is in no code is no return address, but any pointer. */
            push(self, address, is_return);
            is_garbage |= !self->locator->was_mapped && is_return;
            is_return = !is_garbage;
        } else if (address == DEFERRED_MARKER && chain.rest.length == sizeof(uint64_t)) {
            self->stack->is_deferred = true;
            self->stack->cookie = fk_take_u64(&chain);
        } else if (has_met_user || (address == USER_MARKER && stops_at_user)) {
            return; /* code without frame pointers yields false markers too */
        } else {
            has_met_user = address == USER_MARKER;
            enter_mode(self, has_met_user               ? PD_USER_MODE
                             : address == KERNEL_MARKER ? PD_KERNEL_MODE
                                                        : 0);
            is_return = false;
        }
    }
}

/* The hardware's list of the calls that have not returned: where the last went, then where each
 * came from. */
static void follow_branches(walker *self, fk_cursor branches)
{
    for (bool is_first = true; branches.rest.length; is_first = false) {
        uint64_t from = fk_take_u64(&branches), to = fk_take_u64(&branches);
        fk_take_u64(&branches); /* flags */
        if (is_first)
            push(self, to, false);
        push(self, from, false);
    }
}

/* A recording that was killed does not say, but each has a mask of registers of its own. */
static const fk_architecture *architecture_of(const pd_recording *recording, const pd_event *event)
{
    const uint64_t all_of_x86_64 = 0xFF0FFF, all_of_aarch64 = 0x1FFFFFFFF;
    fk_text name = recording->architecture;
    if (name.length ? fk_is(name, "x86_64") : event->user_registers == all_of_x86_64)
        return &fk_x86_64;
    if (name.length ? fk_is(name, "aarch64") || fk_is(name, "arm64")
                    : (event->user_registers & all_of_aarch64) == all_of_aarch64)
        return recording->is_big_endian ? NULL : &fk_aarch64;
    return NULL;
}

static fk_unwinder start_unwinder(const fk_architecture *architecture, const pd_sample *sample)
{
    enum { AARCH64_PC = 32 };
    fk_unwinder unwinder = {architecture, .stack = sample->stack, .is_interrupted = true};
    fk_cursor values = {sample->registers};
    for (uint64_t mask = sample->event->user_registers; mask; mask &= mask - 1) {
        int bit = __builtin_ctzll(mask), number = UNUSED;
        uint64_t value = fk_take_u64(&values);
        if (architecture == &fk_aarch64 && bit <= AARCH64_PC)
            number = bit == AARCH64_PC ? PC : bit;
        else if (architecture == &fk_x86_64 && (size_t)bit < sizeof x86_64_registers)
            number = (int)x86_64_registers[bit];
        if (number != UNUSED)
            *(number == PC ? &unwinder.pc : &unwinder.registers[number]) = value;
    }
    unwinder.stack_start = unwinder.registers[architecture->stack_pointer];
    return unwinder;
}

/* Some linkers' stubs have no rules, nor has much assembly, and most of both set up no frame. On
 * x86-64 that shows: the top of the stack then points into code. */
static bool leave_frameless_code(const walker *self, fk_unwinder *unwinder, uint32_t number)
{
    const pd_location *location = fk_perf_location(codes_of(self), number);
    if (!unwinder->is_interrupted || !location->code->unwind_table ||
        (unwinder->architecture != &fk_x86_64 && !fk_perf_is_in_stub(location)))
        return false;
    fk_unwinder caller = *unwinder;
    if (fk_unwind_from_entry(&caller) != FK_UNWOUND ||
        !fk_mapping_at(&self->context.space->mappings, caller.pc - 1))
        return false;
    *unwinder = caller;
    return true;
}

static void unwind(walker *self, const fk_architecture *architecture, const pd_sample *sample)
{
    fk_unwinder unwinder = start_unwinder(architecture, sample);
    pd_stack *stack = self->stack;
    fk_unwound result = FK_UNWOUND;
    /* The copy has waited for a round or two, and has left the processor's cache. */
    for (size_t at = 0; at < FK_MIN(sample->stack.length, PREFETCHED_STACK); at += CACHE_LINE)
        __builtin_prefetch(sample->stack.data + at);
    for (uint32_t number = push(self, unwinder.pc, false); stack->frames.count < FK_MAX_DEPTH;) {
        const fk_unwind_rule *rule = fk_perf_unwind_rule(codes_of(self), number);
        uint64_t pc = unwinder.pc;
        if ((rule || !leave_frameless_code(self, &unwinder, number)) &&
            (result = fk_unwind(&unwinder, rule)) != FK_UNWOUND)
            break;
        if (unwinder.is_interrupted) { /* a handler returns to the start of what ends its signal */
            stack->frames.count--;
            push(self, pc, false);
        }
        number = push(self, unwinder.pc, !unwinder.is_interrupted);
        if (!self->locator->was_mapped) {
            stack->frames.count--;
            break;
        }
    }
    stack->is_whole = result == FK_AT_ROOT;
    if (fk_libdw_problem())
        stack->flaw = PD_NO_UNWINDER;
    else if (result == FK_STACK_USED_UP && sample->is_stack_full)
        stack->flaw = PD_COPY_TOO_SMALL;
}

static bool has_caller_in_register(const walker *self, uint32_t number)
{
    const fk_unwind_rule *rule = fk_perf_unwind_rule(codes_of(self), number);
    return rule ? fk_returns_by_register(rule)
                : fk_perf_is_in_stub(fk_perf_location(codes_of(self), number));
}

/* On aarch64 a function that calls no other may leave its caller off the chain. */
static void insert_leaf_caller(walker *self, const pd_sample *sample)
{
    pd_frames *frames = &self->stack->frames;
    size_t leaf = self->first_of_user;
    if (leaf >= frames->count || !has_caller_in_register(self, frames->items[leaf]))
        return;
    fk_unwinder state = start_unwinder(&fk_aarch64, sample);
    uint32_t caller =
        push(self, state.registers[fk_aarch64.return_address] & fk_aarch64.address_mask, true);
    if (leaf + 2 < frames->count && frames->items[leaf + 1] == caller) {
        frames->count--;
        return;
    }
    memmove(&frames->items[leaf + 2], &frames->items[leaf + 1],
            (frames->count - leaf - 2) * sizeof caller);
    frames->items[leaf + 1] = caller;
}

/* A chain that is whole has at least a caller, be it only the C library's. */
static void check_frame_pointers(walker *self)
{
    const pd_frames *frames = &self->stack->frames;
    size_t leaf = self->first_of_user;
    if (leaf < frames->count &&
        (leaf + 1 == frames->count || !is_mapped(self, frames->items[leaf + 1])))
        self->stack->flaw = PD_NO_FRAME_POINTERS;
}

static walker start_walker(pd_locator *locator, const pd_thread *thread, uint64_t time,
                           unsigned mode, pd_stack *stack)
{
    return (walker){locator,
                    thread,
                    stack,
                    {.time = time, .is_in_system_call = mode == PD_KERNEL_MODE},
                    FK_NOWHERE};
}

void fk_perf_find_stack(pd_locator *locator, const pd_thread *thread, const pd_sample *sample,
                        unsigned mode, pd_stack *stack)
{
    const pd_recording *recording = locator->machine->codes.recording;
    const fk_architecture *architecture =
        sample->registers.length ? architecture_of(recording, sample->event) : NULL;
    bool has_copy = sample->event->fields & PD_STACK_USER, unwinds = has_copy && architecture;
    *stack = (pd_stack){.frames = {stack->frames.items, 0, stack->frames.capacity}};
    walker self = start_walker(locator, thread, sample->time, mode, stack);

    enter_mode(&self, mode);
    follow_chain(&self, (fk_cursor){sample->callchain, recording->is_big_endian},
                 unwinds || sample->branches.length);
    if (unwinds || sample->branches.length)
        enter_mode(&self, PD_USER_MODE);
    if (sample->branches.length)
        follow_branches(&self, (fk_cursor){sample->branches, recording->is_big_endian});
    else if (unwinds)
        unwind(&self, architecture, sample);
    else if (has_copy && sample->stack.length)
        stack->flaw = PD_UNKNOWN_ARCHITECTURE;
    else if (architecture == &fk_aarch64)
        insert_leaf_caller(&self, sample);
    else
        check_frame_pointers(&self);

    if (!stack->frames.count && !stack->is_deferred && sample->event->fields & PD_IP) {
        enter_mode(&self, mode);
        push(&self, sample->ip, false);
    }
    if (!(sample->event->fields & (PD_CALLCHAIN | PD_STACK_USER)) && !sample->branches.length &&
        !sample->callchain.length)
        stack->flaw = PD_NO_CALL_GRAPH;
}

void fk_perf_complete_stack(pd_locator *locator, const pd_thread *thread, uint64_t time,
                            fk_cursor chain, pd_stack *stack)
{
    walker self = start_walker(locator, thread, time, PD_KERNEL_MODE, stack);
    enter_mode(&self, PD_USER_MODE);
    for (uint64_t address; chain.rest.length && (address = fk_take_u64(&chain)) < FIRST_MARKER;)
        push(&self, address, stack->frames.count > self.first_of_user);
    stack->is_deferred = false;
    check_frame_pointers(&self);
}
