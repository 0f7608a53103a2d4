#include "core/io/replace.h"

#include "core/buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

/* Not mkstemp: a new file should get the permissions that the umask gives. */
static int create_temporary(fk_replacement *replacement)
{
    fk_text target = fk_text_of(replacement->target);
    fk_text folder = fk_folder_of(target);
    fk_buffer path = {0};
    int fd = -1;
    errno = EEXIST;
    for (int attempt = 0; fd < 0 && errno == EEXIST && attempt < 1000; attempt++) {
        fk_put_format(fk_cleared(&path), "%.*s.flamekit-%ld-%d.tmp", FK_SHOW(folder),
                      (long)getpid(), attempt);
        fd = open(fk_buffer_string(&path), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    if (fd >= 0)
        replacement->temporary = path.data;
    else
        fk_buffer_free(&path);
    return fd;
}

/* The open file that `path` is a name for, as /dev/stdout is, or -1. */
static int descriptor_named(fk_text path)
{
    static const char *const names[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    for (int fd = 0; fd < (int)FK_COUNT_OF(names); fd++)
        if (fk_is(path, names[fd]))
            return fd;
    uint64_t fd;
    bool is_numbered = fk_take_prefix(&path, "/dev/fd/") || fk_take_prefix(&path, "/proc/self/fd/");
    return is_numbered && fk_parse_decimal(path, &fd) && fd <= INT_MAX ? (int)fd : -1;
}

/* Not realpath: the last link may lead to a file that is yet to be made. */
static char *follow_links(const char *name)
{
    enum { MAX_LINKS = 40 };
    fk_buffer path = {0};
    fk_put_string(&path, name);
    for (int links = 0; links < MAX_LINKS && descriptor_named(fk_buffer_text(&path)) < 0; links++) {
        char next[PATH_MAX];
        ssize_t length = readlink(fk_buffer_string(&path), next, sizeof next);
        if (length <= 0)
            break;
        path.length = next[0] == '/' ? 0 : fk_folder_of(fk_buffer_text(&path)).length;
        fk_put(&path, (fk_text){next, (size_t)length});
    }
    fk_buffer_string(&path);
    return path.data;
}

/* Opening the name again would not share the place in the file with whoever has it open. */
static int share_descriptor(int fd)
{
    int flags = fcntl(fd, F_GETFL);
    if (flags >= 0 && (flags & O_ACCMODE) != O_RDONLY)
        return fcntl(fd, F_DUPFD_CLOEXEC, 0);
    errno = EBADF;
    return -1;
}

static int open_target(fk_replacement *replacement)
{
    replacement->target = follow_links(replacement->name);
    int fd = descriptor_named(fk_text_of(replacement->target));
    if (fd >= 0)
        return share_descriptor(fd);

    struct stat old;
    bool exists = stat(replacement->name, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return open(replacement->name, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (exists ? access(replacement->name, W_OK) != 0 : errno != ENOENT)
        return -1;

    fd = create_temporary(replacement);
    if (fd >= 0 && exists)
        fchmod(fd, old.st_mode & 0777);
    return fd;
}

/* Of a file that is yet to be made, `status` is its folder's and `name` its own. */
static bool identify(const char *path, struct stat *status, fk_buffer *name)
{
    if (stat(path, status) == 0)
        return S_ISREG(status->st_mode);
    char *target = follow_links(path);
    fk_put_format(name, "%.*s.", FK_SHOW(fk_folder_of(fk_text_of(target))));
    bool has_folder = stat(fk_buffer_string(name), status) == 0;
    fk_put(fk_cleared(name), fk_base_name(fk_text_of(target)));
    free(target);
    return has_folder;
}

bool fk_is_same_file(const char *path, const char *other)
{
    struct stat a, b;
    fk_buffer names[2] = {0};
    bool is_same = identify(path, &a, &names[0]) && identify(other, &b, &names[1]) &&
                   a.st_dev == b.st_dev && a.st_ino == b.st_ino &&
                   fk_equal(fk_buffer_text(&names[0]), fk_buffer_text(&names[1]));
    fk_buffer_free(&names[0]);
    fk_buffer_free(&names[1]);
    return is_same;
}

static bool fail(fk_replacement *replacement, fk_log *log)
{
    fk_set_error(log, "%s: cannot write: %s", replacement->name, strerror(errno));
    fk_replacement_discard(replacement);
    return false;
}

bool fk_replacement_open(fk_replacement *replacement, const char *path, fk_log *log)
{
    *replacement = (fk_replacement){.name = path};
    int fd = open_target(replacement);
    if (fd < 0)
        return fail(replacement, log);
    replacement->file = fdopen(fd, "w");
    if (!replacement->file)
        fk_out_of_memory();
    return true;
}

static void release(fk_replacement *replacement)
{
    fk_replacement old = *replacement;
    *replacement = (fk_replacement){0}; /* first, since a signal handler may look */
    free(old.target);
    free(old.temporary);
}

bool fk_replacement_commit(fk_replacement *replacement, fk_log *log)
{
    bool ok = fclose(replacement->file) == 0;
    replacement->file = NULL;
    if (!ok || (replacement->temporary && rename(replacement->temporary, replacement->target) != 0))
        return fail(replacement, log);
    release(replacement);
    return true;
}

void fk_replacement_discard(fk_replacement *replacement)
{
    if (replacement->file)
        fclose(replacement->file);
    if (replacement->temporary)
        unlink(replacement->temporary);
    release(replacement);
}
