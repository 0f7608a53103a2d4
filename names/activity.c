#include "names/activity.h"

static const struct {
    const char *frame, *words;
} activities[FK_ACTIVITY_COUNT] = {
    [FK_RUNS] = {"", "running"},
    [FK_RUNS_IN_KERNEL] = {"[kernel:unsampled]", "running"},
    [FK_RUNS_UNSAMPLED] = {"[unsampled]", "running"},
    [FK_WAITS] = {"[wait:other]", "other wait"},
    [FK_WAITS_FOR_PROCESSOR] = {"[wait:processor]", "a free processor"},
    [FK_WAITS_FOR_LOCK] = {"[wait:lock]", "lock"},
    [FK_WAITS_FOR_PIPE] = {"[wait:pipe-or-socket]", "pipe or socket"},
    [FK_WAITS_FOR_FILE] = {"[wait:file]", "file"},
    [FK_WAITS_FOR_CHILD] = {"[wait:child]", "child"},
    [FK_SLEEPS] = {"[wait:sleep]", "sleep"},
};

const char *fk_activity_frame(fk_activity activity)
{
    return activities[activity].frame;
}

const char *fk_activity_words(fk_activity activity)
{
    return activities[activity].words;
}

fk_activity fk_activity_of_frame(fk_text frame)
{
    for (fk_activity activity = FK_RUNS + 1;
         fk_starts_with(frame, "[") && activity < FK_ACTIVITY_COUNT; activity++)
        if (fk_is(frame, activities[activity].frame))
            return activity;
    return FK_RUNS;
}
