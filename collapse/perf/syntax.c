#include "collapse/perf/syntax.h"

/* perf right-aligns its numbers. Where words alone are ambiguous, the widths of their columns,
 * with the blanks before them, tell them apart. */
enum { ID_WIDTH = 6, PERIOD_WIDTH = 10, COLUMN_WIDTH = 16, ADDRESS_WIDTH = 17 };

/* The kernel's limit. Other tools that write this format have none. */
enum { COMM_LENGTH = 15 };

/* Where the '(' is that matches the ')' at the end of `text`. If a path's parentheses do not
 * balance, the last one will do. */
static size_t find_group_start(fk_text text)
{
    size_t last = fk_find_last_byte(text, '(');
    if (last == FK_NOWHERE || fk_find_byte(fk_tail(text, last), ')') == text.length - last - 1)
        return last; /* as for nearly all paths, which have none */
    for (size_t i = text.length, depth = 0; i-- > 0;) {
        depth += text.data[i] == ')';
        if (text.data[i] == '(' && --depth == 0)
            return i;
    }
    return last;
}

/* Removes a final " (...)" from `text`, and returns what is inside. */
static fk_text drop_last_group(fk_text *text)
{
    size_t open = fk_ends_with(*text, ")") ? find_group_start(*text) : FK_NOWHERE;
    if (open == FK_NOWHERE || !open || !fk_is_blank(text->data[open - 1]))
        return FK_TEXT("");
    fk_text inside = {text->data + open + 1, text->length - open - 2};
    text->length = open;
    return inside;
}

bool fk_parse_perf_frame(fk_text line, fk_perf_frame *frame)
{
    frame->address = fk_take_word(&line);
    line = fk_trim_end(line);
    /* From the right: symbols hold parentheses too, as in "operator()". */
    frame->module = drop_last_group(&line);
    frame->symbol = fk_trim(line);
    fk_drop_suffix(&frame->module, " (deleted)");

    fk_text digits = frame->address;
    fk_take_prefix(&digits, "0x");
    return fk_is_all(digits, fk_is_hex_digit);
}

static bool is_number(fk_text word)
{
    return fk_is_all(word, fk_is_digit);
}

static bool take_id(fk_text *word)
{
    return fk_take_while(word, fk_is_digit).length || fk_take_prefix(word, "-1");
}

static bool is_ids(fk_text word)
{
    return take_id(&word) && (!fk_take_prefix(&word, "/") || take_id(&word)) && !word.length;
}

static bool is_cpu(fk_text word)
{
    if (!fk_take_prefix(&word, "[") || !fk_drop_suffix(&word, "]"))
        return false;
    fk_take_prefix(&word, "-");
    return is_number(word);
}

static bool is_time(fk_text word)
{
    return fk_drop_suffix(&word, ":") && fk_take_while(&word, fk_is_digit).length &&
           fk_take_prefix(&word, ".") && is_number(word);
}

static bool is_event(fk_text word)
{
    return word.length > 1 && fk_ends_with(word, ":");
}

/* `perf script -F +misc`: the processor's mode, and so on. */
static bool is_misc(fk_text word)
{
    return word.length <= 4 && fk_is_all(word, fk_is_letter);
}

/* A line, a word at a time. */
typedef struct cursor {
    fk_text word; /* empty at the end */
    size_t width; /* of the word with the blanks before it */
    fk_text rest;
} cursor;

static cursor cursor_at(fk_text text)
{
    cursor at = {.rest = text};
    at.word = fk_take_word(&at.rest);
    at.width = text.length - at.rest.length;
    return at;
}

/* The word and all that follows it. */
static fk_text onwards(cursor at)
{
    return (fk_text){at.word.data, at.word.length + at.rest.length};
}

static bool skip_if(cursor *at, bool (*test)(fk_text))
{
    if (!test(at->word))
        return false;
    *at = cursor_at(at->rest);
    return true;
}

/* `perf script -F +tod`: "2026-01-02 03:04:05.000001". */
static bool is_time_of_day(cursor at)
{
    fk_text date = at.word, clock = cursor_at(at.rest).word;
    return date.length == 10 && fk_count_byte(date, '-') == 2 && fk_is_digit(date.data[0]) &&
           fk_count_byte(clock, ':') == 2 && fk_is_digit(clock.data[0]);
}

static bool is_hex_column(cursor at, size_t width)
{
    return at.width >= width && fk_is_all(at.word, fk_is_hex_digit);
}

static bool is_page_size(fk_text word)
{
    return fk_is(word, "N/A") || (fk_take_while(&word, fk_is_digit).length && word.length == 1 &&
                                  fk_has_byte(FK_TEXT("BKMG"), word.data[0]));
}

/* What follows the frame: registers, branches, the instruction, the physical address and the sizes
 * of pages. */
static bool is_trailer(cursor at)
{
    static const char *const labels[] = {"ABI:1", "ABI:2", "ilen:", "insn:", "IPC:", NULL};
    if (fk_any(fk_is, at.word, labels) || fk_contains(at.word, "/-/-/"))
        return true;
    if (at.width == COLUMN_WIDTH && is_hex_column(at, COLUMN_WIDTH))
        at = cursor_at(at.rest);
    while (skip_if(&at, is_page_size)) {
    }
    return !at.word.length;
}

bool fk_is_perf_trailer(fk_text line)
{
    return fk_starts_with(line, " ") && is_trailer(cursor_at(line));
}

/* The fields addr, data_src and weight come before the frame, and the first has a symbol too. */
static bool find_frame(cursor at, fk_text *frame_text)
{
    cursor start = at;
    const char *end = at.rest.data + at.rest.length;
    for (at = cursor_at(at.rest); at.word.length; at = cursor_at(at.rest)) {
        if (at.word.data > cursor_at(start.rest).word.data && is_trailer(at)) {
            end = at.word.data;
            break;
        }
        if (is_hex_column(at, ADDRESS_WIDTH))
            start = at;
    }
    fk_perf_frame frame;
    *frame_text = fk_trim_end((fk_text){start.word.data, (size_t)(end - start.word.data)});
    return fk_parse_perf_frame(*frame_text, &frame) && !fk_starts_with(frame.symbol, "|OP") &&
           (frame.module.length || start.width >= ADDRESS_WIDTH);
}

static void parse_payload(cursor at, fk_perf_header *header)
{
    fk_text frame, digits = at.word;
    fk_take_prefix(&digits, "0x");
    header->payload_is_frame = fk_is_all(digits, fk_is_hex_digit) && find_frame(at, &frame);
    header->payload = header->payload_is_frame ? frame : fk_trim_end(onwards(at));
    header->is_tracepoint =
        at.word.length && !header->payload_is_frame && !is_hex_column(at, COLUMN_WIDTH);
}

/* How sure it is that a line was split at the right place. */
typedef enum evidence { NONE, BARE, HAS_EVENT, HAS_CPU_OR_TIME } evidence;

/* Without an event after it, a number may be the address of a frame instead. */
static bool is_period(cursor at)
{
    if (!is_number(at.word))
        return false;
    if (at.width < ADDRESS_WIDTH)
        return true;
    fk_text next = cursor_at(at.rest).word;
    return !next.length || is_event(next);
}

/* Parses what follows the ids. */
static evidence parse_columns(cursor at, fk_perf_header *header)
{
    bool has_cpu = skip_if(&at, is_cpu);
    if (is_misc(at.word) &&
        (is_time(cursor_at(at.rest).word) || is_time_of_day(cursor_at(at.rest))))
        at = cursor_at(at.rest);
    bool has_day = is_time_of_day(at);
    if (has_day)
        at = cursor_at(cursor_at(at.rest).rest);
    fk_text time = at.word;
    bool has_time = skip_if(&at, is_time);
    header->time = fk_head(time, has_time ? time.length - 1 : 0);

    header->period = header->event = FK_TEXT("");
    if (is_period(at)) {
        header->period = at.word;
        at = cursor_at(at.rest);
    }
    if (is_event(at.word)) {
        header->event = fk_head(at.word, at.word.length - 1);
        at = cursor_at(at.rest);
    }
    parse_payload(at, header);

    bool ends_well = header->event.length || !at.word.length || header->payload_is_frame;
    if (has_time || has_day || (has_cpu && ends_well))
        return HAS_CPU_OR_TIME;
    if (header->event.length || (header->payload_is_frame && at.width >= ADDRESS_WIDTH))
        return HAS_EVENT;
    return at.word.length ? NONE : BARE;
}

/* "Render 1  4208 cycles:" is thread 4208 of "Render 1", not 4208 cycles of thread 1. */
static bool belongs_to_comm(cursor number, cursor next)
{
    return number.width == number.word.length + 1 && next.width >= ID_WIDTH &&
           next.width < PERIOD_WIDTH && is_number(next.word) && is_number(number.word);
}

/* -F with neither tid nor time. No id is padded so. */
static bool is_lone_period(cursor number, cursor next)
{
    return number.width == PERIOD_WIDTH + 1 && is_number(number.word) &&
           (!next.word.length || is_hex_column(next, ADDRESS_WIDTH) ||
            (is_event(next.word) && !is_time(next.word)));
}

static void set_ids(fk_perf_header *header, fk_text ids)
{
    header->pid = fk_has_byte(ids, '/') ? fk_take_until(&ids, '/') : FK_TEXT("");
    header->tid = ids;
}

/* COMM may hold blanks and numbers, so each word that could be the ids is tried in turn. */
static evidence parse_header(fk_text line, fk_perf_header *header)
{
    enum { MAX_COMM_WORDS = 32 };
    evidence best = NONE;
    line = fk_trim_start(line);
    cursor at = cursor_at(cursor_at(line).rest), next;
    for (int words = 1; at.word.length && words <= MAX_COMM_WORDS && best != HAS_CPU_OR_TIME;
         words++, at = next) {
        fk_perf_header attempt = {.comm = fk_head(line, line.length - at.rest.length - at.width)};
        if (best != NONE && attempt.comm.length > COMM_LENGTH)
            break;
        next = cursor_at(at.rest);
        evidence found = NONE;
        if (is_lone_period(at, next)) {
            set_ids(&attempt, FK_TEXT(""));
            found = parse_columns(at, &attempt);
        } else if (is_ids(at.word) && !belongs_to_comm(at, next)) {
            set_ids(&attempt, at.word);
            found = parse_columns(next, &attempt);
        } else if (is_time(at.word)) { /* -F without tid */
            set_ids(&attempt, FK_TEXT(""));
            parse_columns(at, &attempt);
            found =
                HAS_EVENT; /* no more, since it may be part of a COMM such as "Python 3.11: io" */
        }
        if (found > best) {
            best = found;
            *header = attempt;
        }
    }
    header->is_bare = best == BARE;
    header->is_certain = best == HAS_CPU_OR_TIME && header->event.length;
    return best;
}

/* A thread can set its name to nothing. */
static bool parse_nameless_header(fk_text line, fk_perf_header *header)
{
    cursor ids = cursor_at(line);
    fk_perf_header attempt = {.comm = FK_TEXT(""), .is_certain = true};
    if (!is_ids(ids.word) || parse_columns(cursor_at(ids.rest), &attempt) != HAS_CPU_OR_TIME ||
        !attempt.event.length)
        return false;
    set_ids(&attempt, ids.word);
    *header = attempt;
    return true;
}

/* After its first word, as a frame's own line has not. */
static bool has_address_column(fk_text line)
{
    cursor at = cursor_at(cursor_at(line).rest);
    while (at.word.length && !is_hex_column(at, ADDRESS_WIDTH))
        at = cursor_at(at.rest);
    return at.word.length > 0;
}

static bool starts_columns(cursor at)
{
    return !at.word.length || is_event(at.word) || is_hex_column(at, ADDRESS_WIDTH);
}

/* With few fields, a header lacks the name, or all that would show where that ends. It then ends in
 * its frame, or in the space that follows each field, and then needs a frame on the next line. */
static bool parse_short_header(fk_text line, fk_perf_header *header)
{
    fk_perf_header attempt = {.comm = FK_TEXT("")};
    cursor at = cursor_at(line);
    bool has_ids = is_ids(at.word) && at.width < PERIOD_WIDTH;
    set_ids(&attempt, has_ids ? at.word : FK_TEXT(""));
    if (has_ids) {
        at = cursor_at(at.rest);
    } else if (!is_number(at.word) && !is_event(at.word)) {
        do
            at = cursor_at(at.rest);
        while (!starts_columns(at));
        attempt.comm = fk_trim(fk_head(line, line.length - at.rest.length - at.width));
    }
    parse_columns(at, &attempt);
    attempt.is_bare = !attempt.payload.length;
    bool has_fields = attempt.comm.length || attempt.tid.length || attempt.time.length ||
                      attempt.period.length || attempt.event.length;
    bool ends_well = attempt.is_bare ? fk_ends_with(line, " ") &&
                                           !(attempt.comm.length && fk_is_blank(line.data[0]))
                                     : attempt.payload_is_frame && has_address_column(line);
    if (!has_fields || !ends_well || attempt.comm.length > COMM_LENGTH)
        return false;
    *header = attempt;
    return true;
}

fk_perf_line fk_parse_perf_line(fk_text line, fk_perf_header *header, fk_perf_frame *frame)
{
    /* perf indents frames with a tab, but editors expand it. Headers are indented when there is no
     * call chain, and a COMM such as "dd" or "cc1" is a fine address. */
    if (fk_starts_with(line, "\t") && fk_parse_perf_frame(line, frame))
        return FK_PERF_FRAME;
    bool is_indented = line.length && fk_is_blank(line.data[0]);
    evidence found = parse_header(line, header);
    if (found == HAS_CPU_OR_TIME || (is_indented && parse_nameless_header(line, header)))
        return FK_PERF_HEADER;

    bool is_frame = fk_parse_perf_frame(line, frame);
    if (is_frame && frame->address.length > COMM_LENGTH)
        return FK_PERF_FRAME;
    if (found != NONE && (!is_indented || header->payload_is_frame))
        return FK_PERF_HEADER;
    if (found == NONE && parse_short_header(line, header))
        return FK_PERF_HEADER;
    if (is_frame && (is_indented || frame->module.length))
        return FK_PERF_FRAME;
    return found == HAS_EVENT ? FK_PERF_HEADER : FK_PERF_OTHER;
}
