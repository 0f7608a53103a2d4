#include "names/compat.h"

#include "names/spellings.h"
#include "names/symbol.h"

#include <inttypes.h>

static void spell_plainly(fk_buffer *out, const fk_naming *naming, const fk_location *at)
{
    (void)naming;
    fk_put(out, at->function.name);
}

const fk_naming fk_compat_plain_naming = {spell_plainly, .splits_at_semicolons = true};

/* The scripts make no frame of what is empty at the end. */
static fk_text without_final_arrows(fk_text symbol)
{
    while (fk_drop_suffix(&symbol, "->")) {
    }
    return symbol;
}

/* stackcollapse-perf.pl */

static fk_text trim_perf(const fk_naming *naming, fk_text symbol)
{
    (void)naming;
    symbol = without_final_arrows(symbol);
    return symbol.length && symbol.data[0] != '(' ? symbol : (fk_text){0};
}

static fk_text cut_at_first_parenthesis(fk_text name)
{
    if (fk_is_go_method(name))
        return name;
    for (size_t at = 0, skip; (skip = fk_find_byte(fk_tail(name, at), '(')) != FK_NOWHERE; at++) {
        at += skip;
        if (!fk_starts_with(fk_tail(name, at), "(anonymous namespace)"))
            return fk_head(name, at);
    }
    return name;
}

static unsigned perf_module_kind(fk_text module)
{
    if (fk_starts_with(module, "[") || fk_ends_with(module, "vmlinux"))
        return fk_contains(module, "unknown") ? 0 : FK_KERNEL;
    return fk_ends_with(module, ".map") ? fk_perf_module_kind(module) & FK_JIT : 0;
}

static void spell_perf(fk_buffer *out, const fk_naming *naming, const fk_location *at)
{
    unsigned kind = at->kinds & naming->marks & FK_INLINED;
    fk_put_perf_name(out, naming, cut_at_first_parenthesis(at->function.name),
                     kind ? kind : perf_module_kind(at->module) & naming->marks);
}

const fk_naming fk_compat_perf_naming = {spell_perf, trim_perf, .splits_at_every_arrow = true};

/* stackcollapse.pl */

static fk_text before_last_plus(fk_text symbol)
{
    return fk_head(symbol, fk_find_last_byte(symbol, '+'));
}

/* Cuts at the last '(' or '<' after the first "::". */
static fk_text cut_at_last_bracket(fk_text symbol)
{
    size_t scope = fk_find(symbol, "::");
    for (size_t i = symbol.length; scope != FK_NOWHERE && i-- > scope;)
        if (symbol.data[i] == '(' || symbol.data[i] == '<')
            return fk_head(symbol, i);
    return symbol;
}

static fk_text trim_dtrace(const fk_naming *naming, fk_text symbol)
{
    symbol = cut_at_last_bracket(naming->shows_offsets ? symbol : before_last_plus(symbol));
    if (naming->shows_offsets && naming->is_leaf)
        symbol = before_last_plus(symbol);
    return symbol.length ? without_final_arrows(symbol) : FK_TEXT("-");
}

static void spell_dtrace(fk_buffer *out, const fk_naming *naming, const fk_location *at)
{
    (void)naming;
    fk_text name = at->function.name;
    fk_take_prefix(&name, "L");
    fk_put(out, name);
    fk_put_mark(out, at->kinds & FK_INLINED);
}

const fk_naming fk_compat_dtrace_naming = {spell_dtrace, trim_dtrace,
                                           .splits_at_every_arrow = true};

/* stackcollapse-stap.pl */
static void spell_stap(fk_buffer *out, const fk_naming *naming, const fk_location *at)
{
    (void)naming;
    fk_text name = before_last_plus(at->function.name);
    if (fk_contains(name, " : "))
        name = fk_tail(name, fk_find_last(name, " : ") + 3);
    fk_put(out, name.length ? name : FK_TEXT("-"));
}

const fk_naming fk_compat_stap_naming = {spell_stap, .splits_at_semicolons = true};

/* stackcollapse-gdb.pl takes the first word, unless it is a note: "<signal handler called>". */
static void spell_gdb(fk_buffer *out, const fk_naming *naming, const fk_location *at)
{
    (void)naming;
    fk_text frame = at->function.name;
    bool is_note = fk_starts_with(frame, "<") && fk_ends_with(frame, ">");
    fk_text name = is_note ? fk_without_values(frame) : fk_take_word(&frame);
    fk_put(out, name.length ? name : FK_TEXT("??"));
}

const fk_naming fk_compat_gdb_naming = {spell_gdb, .splits_at_semicolons = true};

/* stackcollapse-sample.awk keeps the first two words, joined by a dot. */
static void spell_sample(fk_buffer *out, const fk_naming *naming, const fk_location *at)
{
    fk_text words = at->function.name;
    fk_put_sample_module(out, naming, at->module);
    fk_put(out, fk_take_word(&words));
    fk_text second = fk_take_word(&words);
    fk_put_string(out, second.length ? "." : "");
    fk_put(out, second);
}

const fk_naming fk_compat_sample_naming = {spell_sample, .splits_at_semicolons = true};

/* stackcollapse-jstack.pl */
static void spell_jstack(fk_buffer *out, const fk_naming *naming, const fk_location *at)
{
    fk_put_java_method(out, naming, at->function.name);
}

const fk_naming fk_compat_jstack_naming = {spell_jstack, .splits_at_semicolons = true};

/* heaptrack_print empties templates, but the '>' of "->" throws it off. */
static void put_without_templates(fk_buffer *out, fk_text name)
{
    long depth = 0;
    for (size_t i = 0; i < name.length; i++) {
        char c = name.data[i];
        if (c == '<' || c == '>') {
            fk_text so_far = fk_buffer_text(out);
            fk_drop_suffix(&so_far, c == '<' ? "<" : ">");
            bool is_operator = fk_ends_with(so_far, "operator");
            depth += is_operator ? 0 : c == '<' ? 1 : -1;
            if (is_operator || depth == 0 || (c == '<' && depth == 1))
                fk_put_byte(out, c);
        } else if (depth == 0) {
            fk_put_byte(out, c);
        }
    }
}

/* For all calls at an address but the innermost, it prints even a name or a file that is empty. */
static void spell_heaptrack(fk_buffer *out, const fk_naming *naming, const fk_location *at)
{
    if (at->function.name.length || !naming->is_leaf)
        (naming->keeps_templates ? fk_put : put_without_templates)(out, at->function.name);
    else
        fk_put_format(out, "0x%" PRIx64, at->address);
    if (at->function.file.length || !naming->is_leaf)
        fk_put_format(out, " (%.*s)", FK_SHOW(fk_base_name(at->function.file)));
}

const fk_naming fk_compat_heaptrack_naming = {spell_heaptrack, .splits_at_semicolons = true};

/* jeprof */
static void spell_jemalloc(fk_buffer *out, const fk_naming *naming, const fk_location *at)
{
    (void)naming;
    if (at->function.name.length)
        fk_put(out, at->function.name);
    else
        fk_put_format(out, "0x%016" PRIx64, at->address);
    fk_put_string(out, at->kinds & FK_INLINED ? "[inline]" : "");
}

const fk_naming fk_compat_jemalloc_naming = {spell_jemalloc, .splits_at_semicolons = true};

/* jfrconv. collapse/jfr/tiers.c later changes the mark of methods that mostly ran otherwise. */
static void spell_jfr(fk_buffer *out, const fk_naming *naming, const fk_location *at)
{
    (void)naming;
    fk_put(out, at->function.name.length ? at->function.name : FK_TEXT("unknown"));
    fk_put_mark(out, at->kinds);
}

const fk_naming fk_compat_jfr_naming = {spell_jfr};
