#include "record/tasks.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static bool has_id(const rec_ids *ids, pid_t id)
{
    for (size_t i = 0; i < ids->count; i++)
        if (ids->items[i] == id)
            return true;
    return false;
}

/* Appends the descendants of those in `family`. */
static void add_descendants(rec_ids *family)
{
    rec_ids all = {0}, parents = {0};
    fk_list_ids(&all, 0);
    for (size_t i = 0; i < all.count; i++) {
        rec_status status;
        FK_PUSH(parents, fk_read_status(all.items[i], &status) && all.items[i] != getpid()
                             ? status.parent
                             : 0);
    }
    for (size_t known = 0; known < family->count; known++)
        for (size_t i = 0; i < all.count; i++)
            if (parents.items[i] == family->items[known] && !has_id(family, all.items[i]))
                FK_PUSH(*family, all.items[i]);
    free(all.items);
    free(parents.items);
}

rec_ids fk_list_family_threads(pid_t pid)
{
    rec_ids family = {0}, threads = {0}, own = {0};
    FK_PUSH(family, pid);
    add_descendants(&family);
    for (size_t i = 0; i < family.count; i++) {
        fk_list_ids(&own, family.items[i]);
        for (size_t n = 0; n < own.count; n++)
            FK_PUSH(threads, own.items[n]);
    }
    free(family.items);
    free(own.items);
    return threads;
}

size_t fk_signal_descendants(int signal_number, pid_t spared)
{
    rec_ids family = {0};
    size_t count = 0;
    FK_PUSH(family, getpid());
    add_descendants(&family);
    for (size_t i = 1; i < family.count; i++)
        count += family.items[i] != spared && kill(family.items[i], signal_number) == 0;
    free(family.items);
    return count;
}

bool fk_find_living_thread(rec_tasks *self, pid_t pid, pid_t *tid)
{
    rec_status status;
    fk_list_ids(&self->listed, pid);
    for (size_t i = 0; i < self->listed.count; i++)
        if (fk_read_status(*tid = self->listed.items[i], &status) && status.has_memory)
            return true;
    return false;
}

void fk_refresh_process(rec_tasks *self, rec_process *process)
{
    enum { COST_FACTOR = 20 };
    rec_stat stat;
    if (!self->reads_programs || process->checked_at == self->now ||
        !fk_read_stat(process->pid, 0, &stat) || !stat.size)
        return;
    bool is_new_program = stat.image != process->stat.image;
    process->stat = stat;
    process->checked_at = self->now;
    if (is_new_program)
        fk_store_name_thread(self->store, process->pid, process->pid, true);
    if (is_new_program ||
        (stat.size != process->size_when_read && self->now >= process->next_reading)) {
        int64_t start = fk_thread_time();
        fk_store_read_mappings(self->store, process->pid);
        process->size_when_read = stat.size;
        process->next_reading = self->now + COST_FACTOR * (fk_thread_time() - start);
    }
}

static rec_process *process_for(rec_tasks *self, pid_t pid)
{
    rec_process *process = FK_TABLE_ENTRY(&self->processes, FK_KEY(pid), rec_process);
    if (process->threads)
        return process;
    char link[32], folder[PATH_MAX];
    snprintf(link, sizeof link, "/proc/%d/cwd", pid);
    free(process->folder);
    *process = (rec_process){
        pid, .folder = realpath(link, folder) ? fk_copy_string(fk_text_of(folder)) : NULL};
    return process;
}

static void add_thread(rec_tasks *self, pid_t pid, pid_t tid)
{
    rec_schedule schedule;
    rec_status status;
    if (pid == self->options->helper || fk_table_find(&self->threads, FK_KEY(tid)) ||
        !fk_read_schedule(pid, tid, &schedule) ||
        (pid == tid && (!fk_read_status(pid, &status) || status.is_zombie)))
        return;
    rec_process *process = process_for(self, pid);
    process->threads++;
    bool is_older = !self->last_look && !self->options->is_child;
    rec_thread *thread = FK_TABLE_ENTRY(&self->threads, FK_KEY(tid), rec_thread);
    *thread =
        (rec_thread){tid, process, .off_since = self->last_look ? self->last_look : self->now};
    if (is_older) {
        thread->schedule.run = thread->earlier_run = schedule.run;
        thread->schedule.queued = thread->queued = thread->earlier_queue = schedule.queued;
        thread->off_since -= schedule.run;
        fk_store_name_thread(self->store, pid, tid, false);
    }
    if (is_older && pid == tid && !self->reads_programs)
        fk_store_read_mappings(self->store, pid);
}

static bool is_ours(const rec_tasks *self, pid_t pid)
{
    const rec_process *process = fk_table_find(&self->processes, FK_KEY(pid));
    return process && process->threads;
}

/* A child's orphans become ours. */
static void search_all(rec_tasks *self)
{
    enum { COST_FACTOR = 200 };
    rec_ids family = {0};
    FK_PUSH(family, self->options->is_child ? getpid() : self->options->pid);
    FK_EACH(rec_process, process, &self->processes)
        if (process->threads && !has_id(&family, process->pid))
            FK_PUSH(family, process->pid);
    add_descendants(&family);
    for (size_t i = self->options->is_child; i < family.count; i++) {
        fk_list_ids(&self->listed, family.items[i]);
        for (size_t n = 0; n < self->listed.count; n++)
            add_thread(self, family.items[i], self->listed.items[n]);
    }
    free(family.items);
    self->next_search = self->now + FK_MAX(SECOND, COST_FACTOR * (fk_monotonic_time() - self->now));
}

/* Ids are given out in order, so only the latest need be tried. Each is tried twice, as one may not
 * be in /proc yet. */
void fk_find_tasks(rec_tasks *self)
{
    enum { MOST_TRIED = 500 };
    pid_t first = self->last_ids[0], last = fk_last_id();
    self->last_ids[0] = self->last_look ? self->last_ids[1] : last;
    self->last_ids[1] = last;
    if (self->now >= self->next_search || last < first || last - first > MOST_TRIED) {
        search_all(self);
        return;
    }
    for (pid_t id = first + 1; id <= last; id++) {
        rec_status status;
        if (!fk_table_find(&self->threads, FK_KEY(id)) && fk_read_status(id, &status) &&
            (is_ours(self, status.pid) || is_ours(self, status.parent) ||
             status.parent == getpid()))
            add_thread(self, status.pid, id);
    }
}

int64_t fk_uncharged_run(rec_tasks *self, const rec_thread *thread)
{
    return thread->schedule.run - thread->earlier_run -
           fk_store_account(self->store, thread->tid)->run;
}

void fk_charge_run(rec_tasks *self, const rec_thread *thread, fk_node_id stack,
                   fk_activity activity)
{
    int64_t length = fk_uncharged_run(self, thread);
    fk_store_add(self->store, (rec_sample){thread->process->pid, thread->tid, stack, activity,
                                           self->now - length, length});
}

void fk_forget_thread(rec_tasks *self, rec_thread *thread)
{
    if (self->reads_programs)
        fk_store_end_thread(self->store, thread->process->pid, thread->tid);
    *fk_store_account(self->store, thread->tid) = (rec_account){0};
    self->queued += thread->schedule.queued - thread->earlier_queue;
    thread->process->threads--;
    fk_table_remove(&self->threads, thread);
}

void fk_tasks_free(rec_tasks *self)
{
    FK_EACH(rec_process, process, &self->processes)
        free(process->folder);
    fk_table_free(&self->processes);
    fk_table_free(&self->threads);
    free(self->seized.items);
    free(self->listed.items);
    fk_buffer_free(&self->copy);
}
