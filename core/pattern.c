#include "core/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdatomic.h>

/* A few milliseconds of backtracking at one place in a name. */
enum { MATCH_LIMIT = 1000000, HEAP_LIMIT_KIB = 64 << 10 };

typedef struct fk_pattern {
    char *source;
    pcre2_code *code;
    pcre2_match_context *limits;
    atomic_bool has_given_up;
} pattern;

bool fk_add_pattern(fk_patterns *patterns, fk_text source, bool matches_whole, fk_log *log)
{
    int status;
    size_t offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)source.data, source.length,
                                     matches_whole ? PCRE2_ANCHORED | PCRE2_ENDANCHORED : 0,
                                     &status, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR cause[200];
        pcre2_get_error_message(status, cause, sizeof cause);
        return fk_fail(log, "%s", (const char *)cause);
    }

    pattern *added = fk_alloc(1, sizeof *added);
    *added = (pattern){fk_copy_string(source), code, pcre2_match_context_create(NULL)};
    if (!added->limits)
        fk_out_of_memory();
    pcre2_set_match_limit(added->limits, MATCH_LIMIT);
    pcre2_set_heap_limit(added->limits, HEAP_LIMIT_KIB);
    FK_PUSH(patterns->list, added);
    return true;
}

bool fk_parse_pattern(const fk_option *option, const char *value, void *field, fk_log *log)
{
    return fk_add_pattern(field, fk_text_of(value), false, log) ||
           fk_fail(log, "--%s: \"%s\" is not a regular expression: %s", option->name, value,
                   log->error);
}

static bool matches(pattern *self, fk_text text)
{
    if (self->has_given_up)
        return false;
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    if (!match)
        fk_out_of_memory();
    int status =
        pcre2_match(self->code, (PCRE2_SPTR)text.data, text.length, 0, 0, match, self->limits);
    pcre2_match_data_free(match);
    if (status < PCRE2_ERROR_NOMATCH)
        self->has_given_up = true;
    return status >= 0;
}

bool fk_patterns_match(const fk_patterns *patterns, fk_text text)
{
    for (size_t i = 0; i < patterns->list.count; i++)
        if (matches(patterns->list.items[i], text))
            return true;
    return false;
}

bool fk_check_patterns(const fk_patterns *patterns, fk_log *log)
{
    for (size_t i = 0; i < patterns->list.count; i++)
        if (patterns->list.items[i]->has_given_up)
            return fk_fail(log,
                           "the pattern \"%.200s\" takes too long to match; avoid a repeat "
                           "within a repeat, such as (.*::)*",
                           patterns->list.items[i]->source);
    return true;
}

void fk_patterns_free(fk_patterns *patterns)
{
    for (size_t i = 0; i < patterns->list.count; i++) {
        pattern *each = patterns->list.items[i];
        free(each->source);
        pcre2_code_free(each->code);
        pcre2_match_context_free(each->limits);
        free(each);
    }
    free(patterns->list.items);
    *patterns = (fk_patterns){0};
}
