#include "collapse/text/prose.h"

#include "core/memory.h"

#define CALLGRIND "a callgrind file, which has calls but no whole stacks"
#define GO_TEXT "a Go profile as text; fetch it without debug=1"
#define OLD_PPROF "one of pprof's old text formats; convert it with: pprof -proto"
#define USE_ITS_SOURCE "use the profile that it was made from"

/* Text that people take for a profile that we read, by how one of its lines starts. */
static const struct {
    const char *start;
    const char *kind;
} marks[] = {
    {"# callgrind format", CALLGRIND},
    {"events: ", CALLGRIND},
    {"time_unit: ", "the output of Valgrind's massif, which is not read"},
    {"heap profile:", "a gperftools heap profile, or Go's as text; convert it with: pprof -proto"},
    {"goroutine profile:", GO_TEXT},
    {"threadcreate profile:", GO_TEXT},
    {"--- contention:", GO_TEXT},
    {"--- mutex:", GO_TEXT},
    {"--- contentionz ", OLD_PPROF},
    {"--- heapz ", OLD_PPROF},
    {"--- threadz ", OLD_PPROF},
    {"Showing nodes accounting for", "a report from pprof; " USE_ITS_SOURCE},
    {"-----------+-----", "a report from pprof; " USE_ITS_SOURCE},
    {"  stackTrace = [", "what jfr print writes; " USE_ITS_SOURCE},
    {"digraph ", "a drawing for dot, which has no stacks; " USE_ITS_SOURCE},
    {"Flat profile:", "a report from gprof, which has no whole stacks"},
    {"--- Execution profile ---", "async-profiler's text; record with: -o collapsed"},
    {"{\"type\": \"attached_probes\"", "bpftrace's JSON; record without -f json"},
    {"# TYPE ", "metrics for Prometheus, which have no stacks"},
    {"% time     seconds", "a summary from strace, which has no stacks"},
};

const char *fk_marked_kind(fk_text head)
{
    while (head.length) {
        fk_text line = fk_take_line(&head);
        for (size_t i = 0; i < FK_COUNT_OF(marks); i++)
            if (fk_starts_with(line, marks[i].start) && !fk_has_byte(line, ';'))
                return marks[i].kind;
    }
    return NULL;
}

static bool is_name_byte(char c)
{
    return fk_is_letter(c) || (unsigned char)c >= 0x80;
}

static bool is_not_bracket(char c)
{
    return c != '(' && c != '<' && c != '[';
}

bool fk_is_unlike_name(fk_text text)
{
    enum { MAX_WORDS = 4 };
    if (!text.length || fk_is(text, " "))
        return false;
    if (fk_is_blank(text.data[0]) || text.data[0] == '#')
        return true;
    text = fk_trim_end(text);
    size_t letters = 0;
    for (size_t i = 0; i < text.length && !letters; i++)
        letters += is_name_byte(text.data[i]);
    if (!letters || fk_ends_with(text, ":") || fk_ends_with(text, "=") || fk_ends_with(text, ","))
        return true;
    if (!fk_has_byte(text, ' ') && !fk_has_byte(text, '\t'))
        return false;
    return fk_is_digit(text.data[0]) || fk_contains(text, "  ") || fk_has_byte(text, '\t') ||
           fk_count_byte(fk_take_while(&text, is_not_bracket), ' ') >= MAX_WORDS;
}
