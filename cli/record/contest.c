#include "cli/record/contest.h"

#include "cli/record/child.h"
#include "cli/record/scratch.h"
#include "cli/record/turns.h"

/* Every look at the runs could give a false alarm, so there are few looks: at 4 runs a side, at 6,
 * at 9 and so on, and at the limit. */
static size_t next_look(size_t runs, size_t most)
{
    size_t next = FK_MAX(runs + runs / 2, 4);
    return next + next / 8 < most ? next : most;
}

/* Warnings about single runs would come many times over, so none is shown. */
static bool judge(const cli_contest *contest, const cli_turns *turns, fk_trial *trial, fk_log *log)
{
    for (int side = FK_BEFORE; side < FK_SIDES; side++) {
        fk_load_options load = contest->loads[side];
        load.settings = (fk_settings){0}; /* they were used in recording */
        load.progress = NULL;
        for (size_t i = 0; i < turns->recordings[side].count; i++) {
            fk_log quiet = {0};
            fk_profile *run = fk_profile_new();
            if (cli_load_scratch(run, turns->recordings[side].items[i], &load, &quiet) != FK_LOADED)
                fk_profile_free(run);
            else if (fk_trial_add(trial, side, run, &quiet))
                continue;
            return fk_fail(log, "run %zu %s: %s", i + 1, side == FK_BEFORE ? "before" : "after",
                           quiet.error);
        }
    }
    return fk_trial_judge(trial, log);
}

/* A look at the runs so far. If it fails, the runs stop, and judging them gives the error. */
typedef struct look {
    const cli_contest *contest;
    const cli_turns *turns;
    fk_trial *trial;
    bool wants_more, has_memory_grown;
} look;

/* This runs in a fork, to keep our own process small. The kernel's peak for a command is never
 * below what the process that started it held. */
static void take_look(void *state)
{
    look *self = state;
    if (!judge(self->contest, self->turns, self->trial, &(fk_log){0}))
        return;
    self->wants_more = !fk_trial_is_settled(self->trial);
    self->has_memory_grown = self->trial->verdicts[FK_MEMORY].ruling == FK_GREW;
}

static bool run_until_settled(const cli_contest *contest, cli_turns *turns, cli_turn turn,
                              fk_trial *trial, fk_log *log)
{
    look last;
    do {
        size_t runs = next_look(turns->count, contest->most_runs);
        while (turns->count < runs && !turns->is_late)
            if (!cli_take_turns(turns, turn, log))
                return false;
        if (turns->count < (turn == CLI_MEMORY_TURN ? 1 : FK_FEWEST_RUNS))
            return fk_fail(log,
                           "the time ran out after %zu run%s a side, which is too few to "
                           "decide; give a longer --duration",
                           turns->count, fk_plural(turns->count));
        last = (look){contest, turns, trial};
        if (!cli_run_in_fork(take_look, &last, sizeof last, "comparing the runs", log))
            return false;
    } while (last.wants_more && !turns->is_late && turns->count < contest->most_runs);
    return turn == CLI_MEMORY_TURN || !last.has_memory_grown ||
           cli_take_turns(turns, CLI_HOLDERS_TURN, log);
}

bool cli_hold_contest(const cli_contest *contest, fk_trial *trial, fk_trial_options *options,
                      fk_log *log)
{
    const char *metric = options->metric;
    bool is_memory = metric && fk_starts_with(fk_text_of(metric), "resident");
    cli_turns turns = {{contest->commands[FK_BEFORE], contest->commands[FK_AFTER]},
                       contest->keep,
                       contest->duration,
                       !metric || strcmp(metric, "cpu") != 0,
                       contest->loads};
    for (size_t runs = 0; runs < contest->most_runs; options->looks++)
        runs = next_look(runs, contest->most_runs);

    cli_turn turn = is_memory ? CLI_MEMORY_TURN : CLI_TIME_TURN;
    bool ok = cli_take_turns(&turns, CLI_WARM_UP, log) &&
              run_until_settled(contest, &turns, turn, trial, log) &&
              judge(contest, &turns, trial, log);
    cli_turns_free(&turns);
    return ok;
}
