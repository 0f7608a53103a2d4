/* Makes a folder that stands in for FlameGraph's checkout, from nothing but this program. */
#include "cli/flamekit/subcommands.h"
#include "cli/programs.h"
#include "core/io/process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

/* The build makes these from cli/old-names/. Each has MARK in its first lines. */
extern const char cli_pl_template[], cli_py_template[], cli_php_template[], cli_awk_template[];
#define MARK "flamekit stands in for FlameGraph's"

typedef struct entry {
    char name[48];
    const char *target; /* of a link; NULL for a script */
} entry;

typedef FK_ARRAY(entry) entries;

static void add_entry(entries *all, const char *name, const char *target)
{
    if (!name[0])
        return;
    FK_PUSH(*all, (entry){.target = target});
    snprintf(FK_LAST(*all).name, sizeof FK_LAST(*all).name, "%s", name);
}

/* All lead to "flamekit" in the folder. If the program is in there too, the folder can be moved. */
static entries list_entries(const char *self, const char *real_folder)
{
    entries all = {0};
    fk_text home = fk_folder_of(fk_text_of(self));
    const char *name = self + home.length;
    home.length -= home.length > 1;
    if (!fk_is(home, real_folder))
        add_entry(&all, "flamekit", self);
    else if (strcmp(name, "flamekit") != 0)
        add_entry(&all, "flamekit", name);
    cli_program program;
    for (size_t i = 0; cli_program_at(i, &program); i++) {
        add_entry(&all, program.name, "flamekit");
        add_entry(&all, program.script, NULL);
    }
    return all;
}

/* Whether its place is free, or holds what an earlier run made. */
static bool may_replace(int folder, const entry *wanted)
{
    struct stat file;
    char bytes[PATH_MAX];
    if (fstatat(folder, wanted->name, &file, AT_SYMLINK_NOFOLLOW) != 0)
        return true;
    if (wanted->target) {
        ssize_t length = readlinkat(folder, wanted->name, bytes, sizeof bytes);
        return length > 0 && (strcmp(wanted->name, "flamekit") == 0 ||
                              fk_is((fk_text){bytes, (size_t)length}, wanted->target));
    }
    int fd = S_ISREG(file.st_mode) ? openat(folder, wanted->name, O_RDONLY) : -1;
    if (fd < 0)
        return false;
    ssize_t length = read(fd, bytes, sizeof bytes);
    close(fd);
    return length > 0 && fk_contains((fk_text){bytes, (size_t)length}, MARK);
}

static void put_script(fk_buffer *out, const char *name)
{
    fk_text script = fk_text_of(name);
    fk_text rest = fk_text_of(fk_ends_with(script, ".py")    ? cli_py_template
                              : fk_ends_with(script, ".php") ? cli_php_template
                              : fk_ends_with(script, ".awk") ? cli_awk_template
                                                             : cli_pl_template);
    while (rest.length)
        fk_put(out, fk_take_prefix(&rest, "@script@") ? script
                    : fk_take_prefix(&rest, "@bin@")  ? FK_TEXT(".")
                                                      : fk_take(&rest, 1));
}

/* Sets errno if it fails. */
static bool make(int folder, const entry *wanted)
{
    if (unlinkat(folder, wanted->name, 0) != 0 && errno != ENOENT)
        return false;
    if (wanted->target)
        return symlinkat(wanted->target, folder, wanted->name) == 0;
    int fd = openat(folder, wanted->name, O_WRONLY | O_CREAT | O_EXCL, 0777);
    FILE *file = fd < 0 ? NULL : fdopen(fd, "w");
    if (!file)
        return false;
    fk_buffer script = {0};
    put_script(&script, wanted->name);
    bool ok = fwrite(script.data, script.length, 1, file) == 1;
    fk_buffer_free(&script);
    return fclose(file) == 0 && ok;
}

static bool fill(const char *path, const char *self, fk_log *log)
{
    char real_folder[PATH_MAX];
    bool exists = (mkdir(path, 0777) == 0 || errno == EEXIST) && realpath(path, real_folder);
    int folder = exists ? open(path, O_RDONLY | O_DIRECTORY) : -1;
    if (folder < 0)
        return fk_fail(log, "%s: %s", path, strerror(errno));

    entries all = list_entries(self, real_folder);
    bool ok = true;
    for (size_t i = 0; ok && i < all.count; i++)
        ok = may_replace(folder, &all.items[i]) ||
             fk_fail(log,
                     "%s/%s is in the way, so nothing was made; remove it, or name another folder",
                     path, all.items[i].name);
    for (size_t i = 0; ok && i < all.count; i++)
        ok = make(folder, &all.items[i]) ||
             fk_fail(log, "%s/%s: %s", path, all.items[i].name, strerror(errno));
    free(all.items);
    close(folder);
    return ok;
}

static int run(cli_arguments *arguments, fk_log *log)
{
    char *self = fk_which(arguments->called_as); /* /proc would know, but may not be there */
    bool ok = (arguments->paths.count == 1 || fk_fail(log, "expected one folder; see --help")) &&
              (self || fk_fail(log, "%s is not on the PATH; call this program by its own path",
                               arguments->called_as)) &&
              fill(arguments->paths.items[0], self, log);
    free(self);
    return ok ? CLI_SUCCESS : CLI_ERROR;
}

cli_command cli_links(void)
{
    cli_command command = {
        .name = "flamekit links",
        .summary = "make the commands' links and FlameGraph's names in a folder",
        .operands = "FOLDER",
        .description = "Makes a link to this program for each command, and a stand-in for each of "
                       "FlameGraph's scripts. The folder is made if it is missing. It replaces "
                       "only files that it made earlier.",
        .example = "flamekit links FlameGraph\n"
                   "FlameGraph/flamegraph.pl out.folded > cpu.svg",
        .arguments_size = sizeof(cli_arguments),
        .run = run,
    };
    FK_PUSH(command.groups, (cli_group){"Options", cli_about_options});
    return command;
}
