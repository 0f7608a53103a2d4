#include "cli/record/heaptrack.h"

#include "cli/record/scratch.h"
#include "collapse/format.h"
#include "core/io/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

struct cli_heaptrack {
    fk_buffer folder, pipe; /* our own temporary one, and the path of the pipe in it */
    fk_buffer libraries;    /* to preload */
    cli_child interpreter;
    FILE *recording, *messages; /* the interpreter's output and errors */
    int input, link;            /* its end of the pipe, and ours */
    bool is_whole;
};

/* Where distributions put them, from the folder of the command. */
static const char *const library_folders[] = {"../lib/heaptrack", "../lib64/heaptrack", NULL};
static const char *const interpreter_folders[] = {"../lib/heaptrack/libexec",
                                                  "../lib64/heaptrack/libexec", "../libexec",
                                                  "../libexec/heaptrack", NULL};

bool cli_has_heaptrack(void)
{
    char *command = fk_which("heaptrack");
    free(command);
    return command != NULL;
}

bool cli_is_heaptrack_setting(fk_setting setting)
{
    return fk_find_option(fk_heaptrack_format.options, fk_text_of(setting.name));
}

/* The whole path, without links; or NULL. Release it with free(). */
static char *find_part(const char *command, const char *const *folders, const char *name,
                       fk_log *log)
{
    char *found = NULL;
    fk_buffer path = {0};
    for (fk_text base = fk_folder_of(fk_text_of(command)); *folders && !found; folders++) {
        fk_put_format(fk_cleared(&path), "%.*s%s/%s", FK_SHOW(base), *folders, name);
        found = realpath(fk_buffer_string(&path), NULL);
    }
    fk_buffer_free(&path);
    if (!found)
        fk_set_error(log,
                     "cannot find %s beside %s; run heaptrack yourself, and give its file to "
                     "flamegraph or flamekit top",
                     name, command);
    return found;
}

static bool make_pipe(cli_heaptrack *self, fk_log *log)
{
    fk_put_format(&self->folder, "%s/flamekit-XXXXXX", cli_temporary_folder());
    fk_buffer_string(&self->folder);
    if (!mkdtemp(self->folder.data))
        return fk_fail(log, "cannot make a folder in %s: %s; set TMPDIR", cli_temporary_folder(),
                       strerror(errno));
    fk_put_format(&self->pipe, "%s/pipe", self->folder.data);
    const char *path = fk_buffer_string(&self->pipe);
    return (mkfifo(path, 0600) == 0 &&
            (self->input = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)) >= 0 &&
            (self->link = open(path, O_WRONLY | O_CLOEXEC)) >= 0 &&
            fcntl(self->input, F_SETFL, 0) == 0) ||
           fk_fail(log, "%s: %s", path, strerror(errno));
}

static void remove_pipe(cli_heaptrack *self)
{
    if (self->pipe.length) {
        unlink(self->pipe.data);
        rmdir(self->folder.data);
    }
    self->pipe.length = 0;
}

static bool start_interpreter(cli_heaptrack *self, const char *path, fk_log *log)
{
    if (!(self->recording = cli_open_scratch(log)) || !(self->messages = cli_open_scratch(log)) ||
        !make_pipe(self, log))
        return false;
    const int streams[] = {self->input, fileno(self->recording), fileno(self->messages)};
    return cli_hold_child(&self->interpreter,
                          &(cli_launch){(const char *[]){path, NULL}, .streams = streams}, log) &&
           cli_release_child(&self->interpreter, log);
}

cli_heaptrack *cli_start_heaptrack(fk_settings *variables, pid_t *interpreter, fk_log *log)
{
    char *command = fk_which("heaptrack");
    if (!command) {
        fk_set_error(log, "heaptrack is not on the PATH; install it with \"sudo apt-get install "
                          "heaptrack\" on Debian or Ubuntu, or \"sudo dnf install heaptrack\" on "
                          "Fedora");
        return NULL;
    }
    cli_heaptrack *self = fk_alloc(1, sizeof *self);
    *self = (cli_heaptrack){.input = -1, .link = -1};
    char *library = find_part(command, library_folders, "libheaptrack_preload.so", log);
    char *path = find_part(command, interpreter_folders, "heaptrack_interpret", log);
    if (library && path && start_interpreter(self, path, log)) {
        const char *others = getenv("LD_PRELOAD");
        fk_put_format(&self->libraries, "%s%s%s", library, others ? ":" : "", others ? others : "");
        FK_PUSH(*variables, (fk_setting){"LD_PRELOAD", fk_buffer_string(&self->libraries)});
        FK_PUSH(*variables, (fk_setting){"DUMP_HEAPTRACK_OUTPUT", self->pipe.data});
        *interpreter = self->interpreter.pid;
    } else {
        cli_heaptrack_free(self);
        self = NULL;
    }
    free(path);
    free(library);
    free(command);
    return self;
}

void cli_watch_heaptrack(cli_heaptrack *self)
{
    char unwanted[64 << 10];
    if (kill(self->interpreter.pid, 0) != 0 && fcntl(self->input, F_SETFL, O_NONBLOCK) == 0)
        (void)!read(self->input, unwanted, sizeof unwanted);
}

/* At a program's exit heaptrack writes its size, and the interpreter then adds a tally. */
static bool has_ending(fk_text end)
{
    size_t tally = fk_find(end, "\n# strings:");
    end = fk_trim_end(fk_head(end, tally));
    fk_text last = fk_tail(end, fk_find_last_byte(end, '\n') + 1); /* FK_NOWHERE wraps to 0 */
    return tally != FK_NOWHERE && fk_starts_with(last, "R ");
}

/* A daemon that the program forked may hold the pipe open for ever. So the interpreter's reads are
 * made to fail once it has read all there is, and an empty line wakes it. */
bool cli_stop_heaptrack(cli_heaptrack *self, fk_record_facts *facts, fk_log *log)
{
    enum { WRITTEN_FOR_NOTHING = 64 };
    if (fcntl(self->input, F_SETFL, O_NONBLOCK) == 0 && fcntl(self->link, F_SETFL, O_NONBLOCK) == 0)
        (void)!write(self->link, "\n", 1);
    remove_pipe(self);
    cli_end_child(&self->interpreter);

    char room[256];
    fk_text end = cli_read_end(self->recording, room, sizeof room);
    bool has_recorded = end.length > WRITTEN_FOR_NOTHING;
    self->is_whole = !WIFSIGNALED(facts->status) && has_ending(end);
    if (self->interpreter.status)
        facts->helper_status = self->interpreter.status;
    if (facts->helper_status)
        fk_warn(log, "heaptrack ended with status %d: %.*s", cli_exit_status(facts->helper_status),
                FK_SHOW(fk_trim(cli_read_end(self->messages, room, sizeof room))));
    return has_recorded;
}

fk_loaded cli_load_heaptrack(const cli_heaptrack *self, fk_profile *profile,
                             const fk_load_options *options, fk_log *log)
{
    fk_loaded loaded = cli_load_scratch(profile, self->recording, options, log);
    if (!self->is_whole)
        fk_add_diagnostic(
            &profile->diagnostics,
            (fk_diagnostic){FK_CUT_SHORT, .advice = "resident and resident-at-exit are whole",
                            .cause = "the program did not exit normally, so heaptrack's peak, "
                                     "leaked, allocations and temporary lack their end",
                            .file = "the recording"});
    return loaded;
}

void cli_heaptrack_free(cli_heaptrack *self)
{
    if (!self)
        return;
    remove_pipe(self);
    close(self->input);
    close(self->link);
    if (self->recording)
        fclose(self->recording);
    if (self->messages)
        fclose(self->messages);
    fk_buffer_free(&self->folder);
    fk_buffer_free(&self->pipe);
    fk_buffer_free(&self->libraries);
    free(self);
}
