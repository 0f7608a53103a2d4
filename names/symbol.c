#include "names/symbol.h"

fk_text fk_without_offset(fk_text symbol)
{
    fk_text name = symbol;
    bool has_digits = fk_drop_while(&name, fk_is_hex_digit).length > 0;
    return has_digits && fk_drop_suffix(&name, "+0x") ? name : symbol;
}

bool fk_is_go_method(fk_text symbol)
{
    size_t open = fk_find(symbol, ".(");
    return open != FK_NOWHERE && fk_contains(fk_tail(symbol, open + 2), ").");
}

/* The length of the signs at `at`, if they are an operator's name, and otherwise 0. */
static size_t operator_length(fk_text symbol, size_t at)
{
    /* Longest first. Only those with a sign that could be taken for a bracket or an arrow. */
    static const char *const operators[] = {"<=>", "<<=", ">>=", "->*", "()", "[]", "<<",
                                            ">>",  "<=",  ">=",  "->",  "--", "<",  ">"};
    fk_text before = fk_head(symbol, at), after = fk_tail(symbol, at);
    if (!fk_drop_suffix(&before, "operator") ||
        (before.length && fk_is_word_byte(before.data[before.length - 1])))
        return 0;
    /* A Java method may be called "operator", and have another inlined into it. */
    if (fk_starts_with(after, "->") && after.length > 2 && fk_is_letter(after.data[2]))
        return 0;
    for (size_t i = 0; i < FK_COUNT_OF(operators); i++)
        if (fk_starts_with(after, operators[i]))
            return strlen(operators[i]);
    return 0;
}

/* Where the parentheses that open at `at` end, which is the end of `symbol` if they never do. */
static size_t group_end(fk_text symbol, size_t at)
{
    size_t depth = 0;
    do {
        depth += symbol.data[at] == '(';
        depth -= symbol.data[at] == ')';
    } while (++at < symbol.length && depth);
    return at;
}

typedef enum token_kind { PLAIN, OPEN, CLOSE, GROUP, ARROW, END } token_kind;

/* Steps through the punctuation of a symbol. */
typedef struct scanner {
    fk_text symbol;
    size_t start, end; /* of the current token */
    size_t depth;      /* in <>, {} and [], after it */
} scanner;

static token_kind next_token(scanner *scan)
{
    static const unsigned char kinds[256] = {
        ['<'] = OPEN,  ['{'] = OPEN,  ['['] = OPEN,  ['>'] = CLOSE,
        ['}'] = CLOSE, [']'] = CLOSE, ['('] = GROUP, ['-'] = ARROW};
    fk_text symbol = scan->symbol;
    size_t at = scan->end;
    while (at < symbol.length && kinds[(unsigned char)symbol.data[at]] == PLAIN)
        at++;
    scan->start = at;
    if (at == symbol.length)
        return END;

    size_t signs = operator_length(symbol, at);
    scan->end = at + (signs ? signs : 1);
    token_kind kind = signs ? PLAIN : kinds[(unsigned char)symbol.data[at]];
    if (kind == OPEN)
        scan->depth++;
    else if (kind == CLOSE && scan->depth)
        scan->depth--;
    else if (kind == GROUP)
        scan->end = group_end(symbol, at);
    else if (kind == ARROW && fk_starts_with(fk_tail(symbol, at), "->"))
        scan->end++;
    else
        kind = PLAIN;
    return kind;
}

/* Whether `rest`, which follows a group, makes that group part of a scope: "f() const::Local". */
static bool continues_scope(fk_text rest)
{
    while (fk_take_prefix(&rest, " ") || fk_take_prefix(&rest, "&") ||
           fk_take_prefix(&rest, "const") || fk_take_prefix(&rest, "volatile")) {
    }
    return fk_starts_with(rest, "::");
}

fk_text fk_without_arguments(fk_text symbol)
{
    if (!fk_has_byte(symbol, '(') || fk_is_go_method(symbol))
        return symbol;
    scanner scan = {.symbol = symbol};
    for (token_kind kind; (kind = next_token(&scan)) != END;) {
        if (kind == GROUP && !scan.depth && scan.start > 0 &&
            !fk_starts_with(fk_tail(symbol, scan.start), "(anonymous namespace)") &&
            !continues_scope(fk_tail(symbol, scan.end)))
            return fk_head(symbol, scan.start);
    }
    return symbol;
}

static size_t find_inlining_arrow(fk_text symbol)
{
    scanner scan = {.symbol = symbol};
    for (token_kind kind; (kind = next_token(&scan)) != END;) {
        if (kind == ARROW && !scan.depth && scan.start > 0 && scan.end < symbol.length &&
            symbol.data[scan.start - 1] != ' ')
            return scan.start;
    }
    return FK_NOWHERE;
}

fk_text fk_take_inlined_call(fk_text *symbol, bool every_arrow)
{
    size_t arrow = fk_find(*symbol, "->");
    if (arrow != FK_NOWHERE && !every_arrow)
        arrow = find_inlining_arrow(*symbol);
    fk_text call = fk_take(symbol, arrow);
    fk_take(symbol, 2);
    return call;
}

/* Whether a group that follows a blank is part of a name or of its return type. */
static bool is_part_of_name(fk_text before, fk_text group)
{
    static const char *const starts[] = {"(anonymous namespace)", "(*", "(&", NULL};
    return fk_ends_with(before, "decltype ") || fk_any(fk_starts_with, group, starts);
}

fk_text fk_without_values(fk_text frame)
{
    scanner scan = {.symbol = frame};
    for (token_kind kind; (kind = next_token(&scan)) != END;) {
        fk_text before = fk_head(frame, scan.start);
        if (kind == GROUP && !scan.depth && fk_ends_with(before, " ") &&
            !is_part_of_name(before, fk_tail(frame, scan.start)))
            return fk_head(frame, scan.start - 1);
    }
    /* Without a group of values, the line was wrapped, or a bracket in the name never closes. */
    return scan.depth ? fk_head(frame, fk_find(frame, " (")) : frame;
}

void fk_put_without_templates(fk_buffer *out, fk_text symbol)
{
    size_t depth = 0, parentheses = 0; /* those inside a template, where '>' may be a comparison */
    size_t copied = 0;
    for (size_t at = 0; at < symbol.length; at++) {
        char c = symbol.data[at];
        size_t signs = c == '<' || c == '>' || c == '-' ? operator_length(symbol, at) : 0;
        if (signs || (c == '-' && fk_starts_with(fk_tail(symbol, at), "->"))) {
            at += signs ? signs - 1 : 1;
        } else if (depth && (c == '(' || (c == ')' && parentheses))) {
            parentheses += c == '(' ? 1 : (size_t)-1;
        } else if (c == '<' && !parentheses && depth++ == 0) {
            fk_put(out, fk_tail(fk_head(symbol, at + 1), copied));
            copied = at + 1;
        } else if (c == '>' && !parentheses && depth && --depth == 0) {
            copied = at;
        }
    }
    fk_put(out, fk_tail(symbol, copied)); /* with the inside of a template that never closes */
}
