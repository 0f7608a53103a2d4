/* Recording with heaptrack. Its command is a script that writes to the program's standard output
 * and may open a window, so its two parts are run directly: a library that is loaded into the
 * program, and an interpreter that reads what that writes to a named pipe. */
#include "cli/console.h"
#include "cli/record/session.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

typedef struct tracker {
    fk_buffer folder, pipe;  /* our own temporary one, and the path of the pipe in it */
    int recording, messages; /* files without names, for the interpreter's output and errors */
    int link;                /* our end of the pipe */
} tracker;

/* Where distributions put them, from the folder of the command. */
static const char *const library_folders[] = {"../lib/heaptrack", "../lib64/heaptrack", NULL};
static const char *const interpreter_folders[] = {"../lib/heaptrack/libexec",
                                                  "../lib64/heaptrack/libexec", "../libexec",
                                                  "../libexec/heaptrack", NULL};

/* The whole path, without links; or NULL. Release it with free(). */
static char *find_in(fk_text base, const char *folder, const char *name)
{
    fk_buffer path = {0};
    fk_put_format(&path, "%.*s/%s/%s", FK_SHOW(base), folder, name);
    char *found = realpath(fk_buffer_string(&path), NULL);
    fk_buffer_free(&path);
    return found;
}

static char *find_command(void)
{
    const char *search = getenv("PATH");
    char *found = NULL;
    for (fk_text rest = fk_text_of(search ? search : "/usr/bin"); rest.length && !found;)
        found = find_in(fk_take_until(&rest, ':'), ".", "heaptrack");
    return found;
}

static char *find_part(const char *command, const char *const *folders, const char *name,
                       fk_log *log)
{
    char *found = NULL;
    for (; *folders && !found; folders++)
        found = find_in(fk_folder_of(fk_text_of(command)), *folders, name);
    if (!found)
        fk_set_error(log,
                     "cannot find %s beside %s; run heaptrack yourself, and give its file to "
                     "flamegraph or flamekit top",
                     name, command);
    return found;
}

static bool open_file(int *fd, const char *path, int flags, fk_log *log)
{
    return (*fd = open(path, flags | O_CLOEXEC, 0600)) >= 0 ||
           fk_fail(log, "%s: %s", path, strerror(errno));
}

static bool make_files(tracker *self, fk_log *log)
{
    fk_put_format(&self->folder, "%s/flamekit-XXXXXX", cli_temporary_folder());
    fk_buffer_string(&self->folder);
    if (!mkdtemp(self->folder.data))
        return fk_fail(log, "cannot make a folder in %s: %s; set TMPDIR", cli_temporary_folder(),
                       strerror(errno));
    fk_put_format(&self->pipe, "%s/pipe", self->folder.data);
    const char *path = fk_buffer_string(&self->pipe);
    return open_file(&self->recording, path, O_RDWR | O_CREAT, log) && unlink(path) == 0 &&
           open_file(&self->messages, path, O_RDWR | O_CREAT, log) && unlink(path) == 0 &&
           (mkfifo(path, 0600) == 0 || fk_fail(log, "%s: %s", path, strerror(errno)));
}

/* We hold the pipe open too, so that the interpreter ends even if the program never opens it. */
static bool start_interpreter(cli_session *session, const char *interpreter, fk_log *log)
{
    tracker *self = session->state;
    int input;
    if (!open_file(&input, self->pipe.data, O_RDONLY | O_NONBLOCK, log))
        return false;
    cli_launch launch = {(const char *[]){interpreter, NULL},
                         .streams = (const int[]){input, self->recording, self->messages}};
    bool ok = open_file(&self->link, self->pipe.data, O_WRONLY, log) &&
              fcntl(input, F_SETFL, 0) == 0 && cli_hold_child(&session->helper, &launch, log) &&
              cli_release_child(&session->helper, log);
    close(input);
    return ok;
}

static bool hold_program(cli_session *session, const char *library, fk_log *log)
{
    const char *others = getenv("LD_PRELOAD");
    fk_buffer libraries = {0};
    fk_put_format(&libraries, "%s%s%s", library, others ? ":" : "", others ? others : "");
    const fk_setting variables[] = {
        {"LD_PRELOAD", fk_buffer_string(&libraries)},
        {"DUMP_HEAPTRACK_OUTPUT", ((tracker *)session->state)->pipe.data},
        {0}};
    bool ok =
        cli_hold_child(&session->program, &(cli_launch){session->plan->command, variables}, log);
    fk_buffer_free(&libraries);
    return ok;
}

static bool start(cli_session *session, fk_log *log)
{
    tracker *self = session->state = fk_alloc(1, sizeof *self);
    *self = (tracker){.recording = -1, .messages = -1, .link = -1};
    if (!session->plan->command)
        return fk_fail(log,
                       "--memory has to start the program, since attaching can crash it; to risk "
                       "that, run \"heaptrack -p %ld\" and give its file to flamegraph",
                       session->plan->pid);
    char *command = find_command();
    if (!command)
        return fk_fail(log, "heaptrack is not on the PATH; install it with \"sudo apt-get install "
                            "heaptrack\" on Debian or Ubuntu, or \"sudo dnf install heaptrack\" on "
                            "Fedora");
    char *library = find_part(command, library_folders, "libheaptrack_preload.so", log);
    char *interpreter = find_part(command, interpreter_folders, "heaptrack_interpret", log);
    bool ok = library && interpreter && make_files(self, log) &&
              start_interpreter(session, interpreter, log) && hold_program(session, library, log);
    free(interpreter);
    free(library);
    free(command);
    return ok;
}

static bool step(cli_session *session)
{
    nanosleep(&(struct timespec){.tv_nsec = 10 * MILLISECOND}, NULL);
    return !cli_child_has_ended(&session->program);
}

static void repeat_messages(const tracker *self)
{
    enum { MOST_LINES = 4 };
    char messages[16 << 10];
    ssize_t length = pread(self->messages, messages, sizeof messages, 0);
    fk_text rest = {messages, (size_t)FK_MAX(length, 0)};
    fk_buffer said = {0};
    for (size_t i = 0; rest.length && i < MOST_LINES; i++) {
        fk_put_string(fk_cleared(&said), "  > ");
        fk_put(&said, fk_trim(fk_take_line(&rest)));
        cli_say(fk_buffer_string(&said));
    }
    fk_buffer_free(&said);
}

static bool stop(cli_session *session, fk_log *log)
{
    enum { WRITTEN_FOR_NOTHING = 64 };
    tracker *self = session->state;
    if (self->pipe.length) {
        unlink(self->pipe.data);
        rmdir(self->folder.data);
    }
    close(self->link);
    cli_end_child(&session->helper);

    fk_record_facts *facts = &session->facts;
    facts->status = session->has_run ? session->program.status : 0;
    facts->processor_time = fk_time_used(&session->program.used);
    facts->peak_memory = (int64_t)session->program.used.ru_maxrss * 1024;
    facts->has_samples = lseek(self->recording, 0, SEEK_END) > WRITTEN_FOR_NOTHING;
    facts->engine = "heaptrack";
    if (!session->has_run || !session->helper.status)
        return true;
    repeat_messages(self);
    return fk_fail(log, "heaptrack ended with status %d", cli_exit_status(session->helper.status));
}

static fk_loaded load(cli_session *session, fk_profile *profile, const fk_load_options *options,
                      fk_log *log)
{
    if (!session->facts.has_samples)
        return FK_NOTHING_READABLE;
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", ((tracker *)session->state)->recording);
    fk_input *input = fk_input_open(path, NULL, log);
    if (!input)
        return FK_LOAD_FAILED;
    input->name = "the recording";
    fk_loaded loaded = fk_load_input(profile, input, options, log);
    fk_input_free(input);
    return loaded;
}

/* As heaptrack wrote it, since only that tells which block each call freed. */
static bool keep(cli_session *session, fk_output *output, const fk_load_options *options,
                 fk_log *log)
{
    (void)options;
    const tracker *self = session->state;
    char block[64 << 10];
    ssize_t length = 0;
    for (off_t at = 0; (length = pread(self->recording, block, sizeof block, at)) > 0; at += length)
        fwrite(block, 1, (size_t)length, output->file);
    return (!length && !ferror(output->file)) ||
           fk_fail(log, "%s: %s", output->name, strerror(errno));
}

static void release(cli_session *session)
{
    tracker *self = session->state;
    close(self->recording);
    close(self->messages);
    fk_buffer_free(&self->folder);
    fk_buffer_free(&self->pipe);
    free(self);
}

const cli_profiler cli_memory_profiler = {start, step, stop, load, keep, release};
