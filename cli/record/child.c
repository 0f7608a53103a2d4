#include "cli/record/child.h"

#include "cli/progress.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static ssize_t receive(int line, void *into, size_t size)
{
    ssize_t length = 0;
    while ((length = read(line, into, size)) < 0 && errno == EINTR) {
    }
    return length;
}

/* The line closes when the program starts, and otherwise carries the reason back. */
static _Noreturn void become(const cli_launch *launch, int line)
{
    if (launch->streams)
        setpgid(0, 0);
    for (int fd = STDIN_FILENO; launch->streams && fd <= STDERR_FILENO; fd++)
        dup2(launch->streams[fd], fd);
    for (size_t i = 0; i < launch->variables.count; i++)
        setenv(launch->variables.items[i].name, launch->variables.items[i].value, true);
    signal(SIGXFSZ, SIG_DFL);
    char go;
    if (receive(line, &go, 1) == 1) {
        execvp(launch->arguments[0], (char *const *)launch->arguments);
        int error = errno;
        send(line, &error, sizeof error, MSG_NOSIGNAL);
    }
    _exit(EXIT_FAILURE);
}

bool cli_hold_child(cli_child *child, const cli_launch *launch, fk_log *log)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fk_fail(log, "cannot run %s: %s", launch->arguments[0], strerror(errno));
    pid_t pid = fork();
    int error = errno;
    close(ends[pid == 0 ? 0 : 1]);
    if (pid == 0)
        become(launch, ends[1]);
    if (pid > 0) {
        *child = (cli_child){launch->arguments[0], pid, ends[0]};
        return true;
    }
    close(ends[0]);
    return fk_fail(log, "cannot run %s: %s", launch->arguments[0], strerror(error));
}

bool cli_release_child(cli_child *child, fk_log *log)
{
    int error = 0;
    send(child->line, "", 1, MSG_NOSIGNAL);
    receive(child->line, &error, sizeof error);
    close(child->line);
    child->line = 0;
    if (!error)
        return true;
    cli_end_child(child);
    return fk_fail(log, "cannot run %s: %s", child->name, strerror(error));
}

void cli_end_child(cli_child *child)
{
    if (child->line) {
        close(child->line);
        child->line = 0;
        kill(child->pid, SIGKILL);
    }
    while (child->pid && waitpid(child->pid, &child->status, 0) < 0 && errno == EINTR) {
    }
    child->pid = 0;
}

int cli_exit_status(int wait_status)
{
    return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

bool cli_run_in_fork(void (*task)(void *state), void *state, size_t size, const char *activity,
                     fk_log *log)
{
    void *shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        fk_out_of_memory();
    memcpy(shared, state, size);
    bool shows_progress = cli_progress_pause(); /* a fork must find no other thread */
    cli_child child = {.pid = fork()};
    if (!child.pid) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        task(shared);
        _exit(EXIT_SUCCESS);
    }
    bool ok = child.pid > 0 || fk_fail(log, "cannot start a process: %s", strerror(errno));
    if (shows_progress)
        cli_progress_continue(activity);
    if (ok)
        cli_end_child(&child);
    memcpy(state, shared, size);
    munmap(shared, size);
    return ok;
}
