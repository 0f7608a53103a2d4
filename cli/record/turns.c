#include "cli/record/turns.h"

#include "cli/console.h"
#include "cli/record/result.h"
#include "cli/record/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *const side_names[FK_SIDES] = {"before", "after"};

/* The same for both engines, since short runs need all the samples that they can get. */
enum { FREQUENCY = 997 };

typedef struct run {
    const cli_plan *plan;
    const fk_load_options *load;
    FILE *recording, *printed;

    /* What came of it. */
    bool is_done, is_late;
    int status; /* the command's */
    fk_log log;
} run;

/* Each run has a fork of its own, so that it inherits nothing from the last: no count of the
 * kernel's, no priority and no blocked signal. */
static void work(void *state)
{
    run *self = state;
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(fileno(self->printed), STDOUT_FILENO);
    dup2(fileno(self->printed), STDERR_FILENO);
    cli_session session;
    fk_output output = {self->recording, cli_temporary_folder()};
    self->is_done = cli_run_session(&session, self->plan, &self->log) &&
                    cli_save_result(&session, &output, self->load, &self->log) &&
                    fk_output_finish(&output, &self->log);
    self->is_late = session.is_stopped;
    self->status = session.facts.status;
}

static void show_end(FILE *printed)
{
    enum { MOST_LINES = 10 };
    char room[2048];
    fk_text end = fk_trim_end(cli_read_end(printed, room, sizeof room));
    while (fk_count_byte(end, '\n') >= MOST_LINES)
        fk_take_line(&end);
    fk_buffer line = {0};
    while (end.length) {
        fk_put_string(fk_cleared(&line), "  > ");
        fk_put(&line, fk_take_line(&end));
        cli_say(fk_buffer_string(&line));
    }
    fk_buffer_free(&line);
}

static bool check_run(const run *self, int side, fk_log *log)
{
    const char *program = self->plan->command[0];
    if (!self->is_done)
        return fk_fail(log, "%s", self->log.error[0] ? self->log.error : "the recorder was killed");
    if (!self->status || self->is_late)
        return true;
    show_end(self->printed);
    if (WIFSIGNALED(self->status))
        return fk_fail(log, "%s, the command %s, was killed by signal %d (%s)", program,
                       side_names[side], WTERMSIG(self->status), strsignal(WTERMSIG(self->status)));
    return fk_fail(log, "%s, the command %s, failed with status %d", program, side_names[side],
                   WEXITSTATUS(self->status));
}

static bool record(cli_turns *self, cli_turn turn, int side, FILE *recording, fk_log *log)
{
    bool is_memory = turn == CLI_MEMORY_TURN || turn == CLI_HOLDERS_TURN;
    cli_plan plan = {self->commands[side],
                     .sampling = {.frequency = is_memory ? 0 : FREQUENCY,
                                  .stack_size = FK_LARGEST_STACK,
                                  .is_wall = self->records_waits && !is_memory,
                                  .is_memory = is_memory,
                                  .settings = &self->load->settings}};
    if (self->duration > 0 && turn != CLI_HOLDERS_TURN) {
        plan.duration = self->duration - (double)(fk_monotonic_time() - self->start) / SECOND;
        self->is_late |= plan.duration <= 0;
        if (self->is_late)
            return true;
    }
    run one = {&plan, self->load, recording, cli_open_scratch(log)};
    if (!one.printed)
        return false;
    static char activity[64];
    snprintf(activity, sizeof activity, "recording run %zu, %s", self->count + 1, side_names[side]);
    bool ok = cli_run_in_fork(work, &one, sizeof one, activity, log) && check_run(&one, side, log);
    self->is_late |= one.is_late;
    fclose(one.printed);
    return ok;
}

/* DIR/before-1.pprof and so on. `number` is 0 for the run that names the holders of memory. */
static void put_path(fk_buffer *path, const cli_turns *self, int side, size_t number)
{
    fk_put_format(path, number ? "%s/%s-%zu.pprof" : "%s/%s-memory.pprof", self->folder,
                  side_names[side], number);
}

static bool keep(const cli_turns *self, int side, size_t number, FILE *recording, fk_log *log)
{
    fk_buffer path = {0};
    put_path(&path, self, side, number);
    fk_output *output = cli_output_open(fk_buffer_string(&path), log);
    if (output)
        cli_copy_scratch(output, recording);
    bool ok = output && cli_output_close(true, log);
    fk_buffer_free(&path);
    return ok;
}

/* Runs of two checks must not be taken for those of one. */
static bool make_folder(const cli_turns *self, fk_log *log)
{
    if ((mkdir(self->folder, 0777) != 0 && errno != EEXIST) ||
        access(self->folder, W_OK | X_OK) != 0)
        return fk_fail(log, "%s: %s", self->folder, strerror(errno));
    fk_buffer path = {0};
    put_path(&path, self, FK_BEFORE, 1);
    bool is_used = access(fk_buffer_string(&path), F_OK) == 0;
    fk_buffer_free(&path);
    return !is_used ||
           fk_fail(log,
                   "%s: it already has the runs of an earlier check; give --keep another folder",
                   self->folder);
}

/* The sides take turns at going first, so that neither always follows the other. */
bool cli_take_turns(cli_turns *self, cli_turn turn, fk_log *log)
{
    if (!self->start && self->folder && !make_folder(self, log))
        return false;
    self->start = self->start ? self->start : fk_monotonic_time();
    FILE *pair[FK_SIDES] = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < FK_SIDES; i++) {
        int side = (int)((self->count + i) % FK_SIDES);
        ok = (pair[side] = cli_open_scratch(log)) && record(self, turn, side, pair[side], log);
    }
    bool counts = ok && turn != CLI_WARM_UP && (turn == CLI_HOLDERS_TURN || !self->is_late);
    size_t number = counts && turn != CLI_HOLDERS_TURN ? ++self->count : 0;
    for (int side = FK_BEFORE; side < FK_SIDES; side++) {
        if (counts) {
            FK_PUSH(self->recordings[side], pair[side]);
            ok = ok && (!self->folder || keep(self, side, number, pair[side], log));
        } else if (pair[side]) {
            fclose(pair[side]);
        }
    }
    return ok;
}

void cli_turns_free(cli_turns *self)
{
    for (int side = FK_BEFORE; side < FK_SIDES; side++) {
        for (size_t i = 0; i < self->recordings[side].count; i++)
            fclose(self->recordings[side].items[i]);
        free(self->recordings[side].items);
    }
}
