#include "collapse/perf_syntax.h"

/* perf right-aligns its numbers. Where words alone are ambiguous, the widths of their columns,
 * with the blanks before them, tell them apart. */
enum { ID_WIDTH = 6, PERIOD_WIDTH = 10, ADDRESS_WIDTH = 17 };

/* The kernel's limit. Other tools that write this format have none. */
enum { COMM_LENGTH = 15 };

/* Removes a final " (...)" from `text`, and returns what is inside. */
static fk_text drop_last_group(fk_text *text)
{
    size_t depth = 0, open = FK_NOWHERE;
    if (!fk_ends_with(*text, ")"))
        return FK_TEXT("");
    for (size_t i = text->length; i-- > 1;) {
        char c = text->data[i];
        if (c == ')') {
            depth++;
        } else if (c == '(') {
            bool follows_blank = fk_is_blank(text->data[i - 1]);
            if (follows_blank && (depth == 1 || open == FK_NOWHERE))
                open = i; /* the last will do if a path's parentheses do not balance */
            if (--depth == 0) {
                if (!follows_blank)
                    open = FK_NOWHERE;
                break;
            }
        }
    }
    if (open == FK_NOWHERE)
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

static bool is_id(fk_text word)
{
    return is_number(word) || fk_is(word, "-1");
}

static bool is_ids(fk_text word)
{
    if (fk_has_byte(word, '/') && !is_id(fk_take_until(&word, '/')))
        return false;
    return is_id(word);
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
    return fk_drop_suffix(&word, ":") && is_number(fk_take_until(&word, '.')) && is_number(word);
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

static fk_text peek_word(fk_text text)
{
    return fk_take_word(&text);
}

/* The next word's length with the blanks before it. */
static size_t column_width(fk_text text)
{
    fk_text word = peek_word(text);
    return (size_t)(word.data + word.length - text.data);
}

static bool take_if(fk_text *text, bool (*test)(fk_text), fk_text *word)
{
    fk_text rest = *text, next = fk_take_word(&rest);
    if (!test(next))
        return false;
    *text = rest;
    *word = next;
    return true;
}

static bool is_frame_payload(fk_text payload)
{
    fk_perf_frame frame;
    return fk_parse_perf_frame(payload, &frame) &&
           (frame.module.length || column_width(payload) >= ADDRESS_WIDTH);
}

/* How sure it is that a line was split at the right place. */
typedef enum evidence { NONE, BARE, HAS_EVENT, HAS_CPU_OR_TIME } evidence;

/* Parses what follows the ids. */
static evidence parse_columns(fk_text rest, fk_perf_header *header)
{
    fk_text unused, after_misc;
    bool has_cpu = take_if(&rest, is_cpu, &unused);
    after_misc = rest;
    if (take_if(&after_misc, is_misc, &unused) && is_time(peek_word(after_misc)))
        rest = after_misc;
    bool has_time = take_if(&rest, is_time, &unused);

    header->period = header->event = FK_TEXT("");
    fk_text after_number = rest, number;
    if (take_if(&after_number, is_number, &number) &&
        (column_width(rest) < ADDRESS_WIDTH || is_event(peek_word(after_number)) ||
         !peek_word(after_number).length)) {
        header->period = number;
        rest = after_number;
    }
    bool has_event = take_if(&rest, is_event, &header->event);
    fk_drop_suffix(&header->event, ":");
    header->payload = fk_trim(rest);
    header->payload_is_frame = header->payload.length && is_frame_payload(rest);

    bool ends_well = has_event || !header->payload.length || header->payload_is_frame;
    if (has_time || (has_cpu && ends_well))
        return HAS_CPU_OR_TIME;
    if (has_event || (header->payload_is_frame && column_width(rest) >= ADDRESS_WIDTH))
        return HAS_EVENT;
    return header->payload.length ? NONE : BARE;
}

/* "Render 1  4208 cycles:" is thread 4208 of "Render 1", not 4208 cycles of thread 1. `ids` is the
 * text from the blanks before the first number, and `rest` from those before the second. */
static bool number_belongs_to_comm(fk_text ids, fk_text rest)
{
    fk_text first = peek_word(ids);
    return is_number(first) && column_width(ids) == first.length + 1 &&
           is_number(peek_word(rest)) && column_width(rest) >= ID_WIDTH &&
           column_width(rest) < PERIOD_WIDTH;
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
    fk_text rest = line = fk_trim_start(line);
    fk_take_word(&rest);
    for (int words = 1; rest.length && words <= MAX_COMM_WORDS && best != HAS_CPU_OR_TIME;
         words++) {
        fk_perf_header attempt = {.comm = fk_head(line, line.length - rest.length)};
        if (best != NONE && attempt.comm.length > COMM_LENGTH)
            break;
        fk_text from_word = rest, word = fk_take_word(&rest);
        evidence found = NONE;
        if (is_ids(word) && !number_belongs_to_comm(from_word, rest)) {
            set_ids(&attempt, word);
            found = parse_columns(rest, &attempt);
        } else if (is_time(word)) { /* -F without tid */
            set_ids(&attempt, FK_TEXT(""));
            found = parse_columns(from_word, &attempt);
        }
        if (found > best) {
            best = found;
            *header = attempt;
        }
    }
    header->is_bare = best == BARE;
    return best;
}

fk_perf_line fk_parse_perf_line(fk_text line, fk_perf_header *header, fk_perf_frame *frame)
{
    /* perf indents frames with a tab, but editors expand it. Headers are indented when there is no
     * call chain, and a COMM such as "dd" or "cc1" is a fine address. */
    if (fk_starts_with(line, "\t") && fk_parse_perf_frame(line, frame))
        return FK_PERF_FRAME;
    bool is_indented = line.length && fk_is_blank(line.data[0]);
    evidence found = parse_header(line, header);
    if (found == HAS_CPU_OR_TIME)
        return FK_PERF_HEADER;

    bool is_frame = fk_parse_perf_frame(line, frame);
    if (is_frame && frame->address.length > COMM_LENGTH)
        return FK_PERF_FRAME;
    if (found != NONE && (!is_indented || header->payload_is_frame))
        return FK_PERF_HEADER;
    if (is_frame && (is_indented || frame->module.length))
        return FK_PERF_FRAME;
    return found == HAS_EVENT ? FK_PERF_HEADER : FK_PERF_OTHER;
}
