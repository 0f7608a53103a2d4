#include "core/io/process.h"

#include "core/buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; // NOLINT(readability-redundant-declaration): only glibc declares it

char *fk_which(const char *name)
{
    if (strchr(name, '/'))
        return realpath(name, NULL);
    const char *search = getenv("PATH");
    char *found = NULL;
    fk_buffer path = {0};
    for (fk_text rest = fk_text_of(search ? search : "/usr/bin"); rest.length && !found;) {
        fk_text folder = fk_take_until(&rest, ':');
        fk_put(fk_cleared(&path), folder.length ? folder : FK_TEXT("."));
        fk_put_format(&path, "/%s", name);
        struct stat file;
        if (stat(fk_buffer_string(&path), &file) == 0 && S_ISREG(file.st_mode) &&
            access(path.data, X_OK) == 0)
            found = realpath(path.data, NULL);
    }
    fk_buffer_free(&path);
    return found;
}

/* posix_spawn may report a missing program only as the exit status 127, so look first. */
static bool is_missing(const char *program)
{
    char *found = fk_which(program);
    bool is_found = found != NULL;
    free(found);
    return !is_found;
}

static int spawn(pid_t *pid, const char *const *arguments, int input, int output)
{
    if (is_missing(arguments[0]))
        return ENOENT;
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    error = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    if (!error)
        error = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (!error)
        error = posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    if (!error)
        error = posix_spawnp(pid, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static void close_if_open(int fd)
{
    if (fd >= 0)
        close(fd);
}

bool fk_process_start(fk_process *process, const char *const *arguments, fk_log *log)
{
    /* Its input is a socket, because only a socket can be written without risking SIGPIPE. */
    int input[2] = {-1, -1}, output[2] = {-1, -1}, error;
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, input) != 0 || pipe(output) != 0) {
        error = errno;
    } else {
        for (int i = 0; i < 2; i++) {
            fcntl(input[i], F_SETFD, FD_CLOEXEC);
            fcntl(output[i], F_SETFD, FD_CLOEXEC);
        }
        error = spawn(&process->pid, arguments, input[0], output[1]);
    }
    close_if_open(input[0]);
    close_if_open(output[1]);
    if (error) {
        close_if_open(input[1]);
        close_if_open(output[0]);
        return fk_fail(log, "cannot run %s: %s", arguments[0], strerror(error));
    }
    process->to = input[1];
    process->from = output[0];
    return true;
}

bool fk_process_send(fk_process *process, const char *bytes, size_t length)
{
    while (length) {
        ssize_t sent = send(process->to, bytes, length, MSG_NOSIGNAL);
        if (sent < 0 && errno == EINTR)
            continue;
        if (sent < 0)
            return false;
        bytes += sent;
        length -= (size_t)sent;
    }
    return true;
}

int fk_process_finish(fk_process *process)
{
    int status = 0;
    close_if_open(process->to);
    close_if_open(process->from);
    while (waitpid(process->pid, &status, 0) < 0 && errno == EINTR) {
    }
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
