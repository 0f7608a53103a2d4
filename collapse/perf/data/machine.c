#include "collapse/perf/data/machine.h"

/* The bits of `misc`, whose meaning depends on the record. */
enum { MAPS_DATA = 1 << 13, HAS_BUILD_ID = 1 << 14, IS_EXEC = 1 << 13, FORKS_TO_EXEC = 1 << 13 };

static pd_space *new_space(pd_machine *machine, const pd_space *copied)
{
    pd_space *space = fk_alloc_zeroed(1, sizeof *space);
    space->version = ++machine->versions;
    for (size_t i = 0; copied && i < copied->mappings.count; i++)
        FK_PUSH(space->mappings, copied->mappings.items[i]);
    return space;
}

static void leave_space(pd_thread *thread)
{
    pd_space *old = thread->space;
    thread->space = NULL;
    if (old && --old->users == 0) {
        free(old->mappings.items);
        free(old->replaced.items);
        free(old);
    }
}

static void move_into(pd_thread *thread, pd_space *space)
{
    space->users++;
    leave_space(thread);
    thread->space = space;
}

static void set_comm(pd_thread *thread, fk_text comm)
{
    comm = fk_head(fk_trim(comm), sizeof thread->who.comm);
    memset(thread->who.comm, 0, sizeof thread->who.comm);
    memcpy(thread->who.comm, comm.data, comm.length);
}

static pd_thread *thread_entry(pd_machine *machine, int32_t pid, int32_t tid)
{
    pd_thread *thread = FK_TABLE_ENTRY(&machine->threads, FK_KEY(tid), pd_thread);
    if (!thread->space) {
        char comm[sizeof thread->who.comm];
        snprintf(comm, sizeof comm, ":%d", (int)tid);
        thread->who = (pd_who){pid, tid};
        set_comm(thread, tid ? fk_text_of(comm) : FK_TEXT("swapper"));
    }
    return thread;
}

/* The space of the process's first thread, which is added if it is new. */
static pd_space *space_of(pd_machine *machine, int32_t pid)
{
    pd_thread *first = thread_entry(machine, pid, pid);
    if (!first->space)
        move_into(first, new_space(machine, NULL));
    return first->space;
}

pd_thread *fk_perf_thread(pd_machine *machine, int32_t pid, int32_t tid)
{
    pd_thread *thread = machine->last_thread;
    if (!thread || thread->who.tid != tid)
        thread = machine->last_thread = thread_entry(machine, pid, tid);
    if (!thread->space || (thread->who.pid != pid && pid != -1)) {
        thread->who.pid = pid;
        move_into(thread, space_of(machine, pid));
    }
    return thread;
}

static pd_thread *take_thread(pd_machine *machine, fk_cursor *at)
{
    int32_t pid = (int32_t)fk_take_u32(at), tid = (int32_t)fk_take_u32(at);
    return fk_perf_thread(machine, pid, tid);
}

static void follow_comm(pd_machine *machine, pd_record *record)
{
    pd_thread *thread = take_thread(machine, &record->body);
    set_comm(thread, fk_take_padded(&record->body, SIZE_MAX));
    if (thread->who.pid == thread->who.tid)
        memcpy(thread->space->comm, thread->who.comm, sizeof thread->who.comm);
    if (!(record->misc & IS_EXEC))
        return;
    pd_space *space = thread->space;
    FK_SWAP(space->mappings, space->replaced);
    space->mappings.count = 0;
    space->version = ++machine->versions;
    thread->has_exited = false; /* its first thread has, if another one made the call */
}

static void follow_fork_or_exit(pd_machine *machine, pd_record *record)
{
    int32_t pid = (int32_t)fk_take_u32(&record->body),
            parent_pid = (int32_t)fk_take_u32(&record->body);
    int32_t tid = (int32_t)fk_take_u32(&record->body),
            parent_tid = (int32_t)fk_take_u32(&record->body);
    pd_thread *thread = fk_perf_thread(machine, pid, tid);
    thread->has_exited = record->type == PD_EXIT;
    if (record->type == PD_EXIT) {
        machine->exited[machine->exits++ % PD_LINGERING_THREADS] = tid;
        return;
    }
    /* The id may have been another thread's before. */
    const pd_thread *parent = fk_perf_thread(machine, parent_pid, parent_tid);
    if (parent->who.comm[0] != ':' && parent_tid)
        memmove(thread->who.comm, parent->who.comm, sizeof thread->who.comm);
    if (pid != tid)
        move_into(thread, space_of(machine, pid));
    else if (pid != parent_pid)
        move_into(thread, new_space(machine, record->misc & FORKS_TO_EXEC ? NULL : parent->space));
    if (pid == tid)
        memcpy(thread->space->comm, thread->who.comm, sizeof thread->who.comm);
}

/* perf record --off-cpu writes its sums after everything else. */
static bool samples_the_dead(const pd_recording *recording)
{
    for (size_t i = 0; i < recording->events.count; i++)
        if (fk_perf_is_off_cpu(&recording->events.items[i]))
            return true;
    return false;
}

/* So that memory follows the threads that are alive. The first of a process stays for as long as
 * others share its space. */
static void forget_oldest_exit(pd_machine *machine)
{
    int32_t tid = machine->exited[machine->exits % PD_LINGERING_THREADS];
    pd_thread *thread = fk_table_find(&machine->threads, FK_KEY(tid));
    if (!thread || !thread->has_exited || thread->unfinished ||
        (thread->who.pid == tid && thread->space->users > 1))
        return;
    leave_space(thread);
    fk_table_remove(&machine->threads, thread);
    machine->last_thread = NULL;
}

static fk_text recorded_build_id(const pd_machine *machine, fk_text path)
{
    const fk_text *id = FK_MAP_FIND(&machine->codes.recording->build_ids, path, fk_text);
    return id ? *id : FK_TEXT("");
}

static bool is_anonymous(fk_text path)
{
    static const char *const starts[] = {"//anon",  "/dev/zero", "/anon_hugepage",
                                         "/memfd:", "/SYSV",     "[anon",
                                         "[heap]",  "[stack",    NULL};
    return fk_any(fk_starts_with, path, starts);
}

static void map_for_user(pd_machine *machine, pd_thread *thread, fk_mapping mapping, pd_file file)
{
    pd_codes *codes = &machine->codes;
    fk_text name = fk_base_name(file.path);
    if (is_anonymous(file.path)) {
        pd_code *code = mapping.owner = fk_perf_jit_code(codes, thread->who.pid);
        if (!code->is_prepared)
            FK_PUSH(code->mappings, mapping);
        mapping.offset = mapping.start;
    } else if (fk_starts_with(name, "jit-") && fk_ends_with(name, ".dump")) {
        /* A runtime maps its jitdump only to announce it. */
        fk_perf_jit_code(codes, thread->who.pid)->dump_path =
            fk_arena_copy(&codes->texts, file.path);
        return;
    } else {
        file.build_id =
            file.build_id.length ? file.build_id : recorded_build_id(machine, file.path);
        bool is_deleted = fk_drop_suffix(&file.path, " (deleted)");
        pd_code *code = mapping.owner = fk_perf_code(codes, PD_FILE, file);
        code->is_deleted |= is_deleted;
        code->pid = thread->who.pid;
        if (fk_is(file.path, "[vdso]")) /* old kernels give its address for an offset */
            mapping.offset = 0;
    }
    if (fk_mappings_add(&thread->space->mappings, mapping))
        thread->space->version = ++machine->versions;
}

static void map_for_kernel(pd_machine *machine, fk_mapping mapping, pd_file file)
{
    fk_arena *texts = &machine->codes.texts;
    if (fk_take_prefix(&file.path, PD_KERNEL_LABEL)) {
        fk_text id = file.build_id.length ? file.build_id
                                          : recorded_build_id(machine, FK_TEXT(PD_KERNEL_LABEL));
        machine->kernel_identity =
            (fk_kernel_identity){fk_arena_copy(texts, id), machine->codes.recording->release,
                                 fk_arena_copy(texts, file.path), mapping.offset, mapping.end};
        return;
    }
    mapping.owner = fk_perf_code(&machine->codes, PD_KERNEL, (pd_file){file.path});
    mapping.offset = mapping.start;
    if (!fk_starts_with(file.path, "__entry_")) /* trampolines, which are the kernel's own */
        fk_mappings_add(&machine->kernel.mappings, mapping);
    machine->kernel.version = ++machine->versions;
}

static void take_file_identity(pd_record *record, pd_file *file)
{
    enum { ID_ROOM = 20, PROTECTION_AND_FLAGS = 8 };
    fk_cursor *at = &record->body;
    if (record->misc & HAS_BUILD_ID) {
        size_t length = fk_take_u8(at);
        fk_take_bytes(at, 3);
        file->build_id = fk_head(fk_take_bytes(at, ID_ROOM), length);
    } else {
        file->device = (uint64_t)fk_take_u32(at) << 32;
        file->device |= fk_take_u32(at);
        file->inode = fk_take_u64(at);
        fk_take_u64(at); /* its generation */
    }
    fk_take_bytes(at, PROTECTION_AND_FLAGS);
}

static void follow_mapping(pd_machine *machine, pd_record *record)
{
    fk_cursor *at = &record->body;
    pd_thread *thread = take_thread(machine, at);
    fk_mapping mapping = {.start = fk_take_u64(at)};
    mapping.end = mapping.start + fk_take_u64(at);
    mapping.offset = fk_take_u64(at);
    pd_file file = {.build_id = FK_TEXT("")};
    if (record->type == PD_MMAP2)
        take_file_identity(record, &file);
    file.path = fk_take_padded(at, SIZE_MAX);

    unsigned mode = record->misc & PD_MODE_MASK;
    if (mode == PD_KERNEL_MODE)
        map_for_kernel(machine, mapping, file);
    else if (mode <= PD_USER_MODE && !(record->misc & MAPS_DATA))
        map_for_user(machine, thread, mapping, file);
}

static void follow_kernel_symbol(pd_machine *machine, fk_cursor *at)
{
    enum { UNLOADS = 1 };
    fk_mapping mapping = {.start = fk_take_u64(at)};
    mapping.end = mapping.start + fk_take_u32(at);
    fk_take_u16(at); /* the kind */
    if (fk_take_u16(at) & UNLOADS)
        return;
    mapping.owner =
        fk_perf_code(&machine->codes, PD_PROGRAM, (pd_file){fk_take_padded(at, SIZE_MAX)});
    mapping.offset = mapping.start;
    fk_mappings_add(&machine->kernel.mappings, mapping);
    machine->kernel.version = ++machine->versions;
}

bool fk_perf_follow(pd_machine *machine, pd_record record)
{
    if (record.type == PD_EXIT && !samples_the_dead(machine->codes.recording))
        forget_oldest_exit(machine);
    if (record.type == PD_MMAP || record.type == PD_MMAP2)
        follow_mapping(machine, &record);
    else if (record.type == PD_COMM)
        follow_comm(machine, &record);
    else if (record.type == PD_FORK || record.type == PD_EXIT)
        follow_fork_or_exit(machine, &record);
    else if (record.type == PD_KSYMBOL)
        follow_kernel_symbol(machine, &record.body);
    return !record.body.has_overrun;
}

void fk_perf_machine_free(pd_machine *machine)
{
    FK_EACH(pd_thread, thread, &machine->threads)
        leave_space(thread);
    fk_table_free(&machine->threads);
    free(machine->kernel.mappings.items);
    fk_perf_codes_free(&machine->codes);
}
