#include "names/stable.h"

#include "names/demangle.h"

/* In a pattern, %d is a run of digits, %x one of hex digits, and %h one of at least 12. %e matches
 * nothing, at the end of a word. At each place in a name, the first rule that matches
 * is applied. */
typedef struct rule {
    const char *pattern;
    const char *replacement;
    bool starts_word; /* it does not apply after a letter or a digit */
} rule;

static const rule hex_rules[] = {{"0x%x", "0x..."}, {0}};

static const rule stable_rules[] = {
    /* The JVM. The number in lambda$main$0 stays: it tells two bodies in the source apart. */
    {"+0x%x.%d", ""}, /* Flight Recorder's name for a hidden class ends so */
    {"+0x%x/%d", ""},
    {"$$Lambda$%d/0x%x", "$$Lambda"},
    {"$$Lambda$%d.0x%x", "$$Lambda"},
    {"$$Lambda$%d/%d", "$$Lambda"},
    {"$$Lambda$%d.%d", "$$Lambda"},
    {"$$Lambda$%d", "$$Lambda"},
    {"$$Lambda/0x%x", "$$Lambda"},
    {"$$Lambda.0x%x", "$$Lambda"},
    {"$MH/%d%e", "$MH"},
    {"$MH.%d%e", "$MH"},
    {"$DMH/%d%e", "$DMH"},
    {"$DMH.%d%e", "$DMH"},
    {"$Proxy%d%e", "$Proxy"},
    {"GeneratedMethodAccessor%d%e", "GeneratedMethodAccessor"},
    {"GeneratedConstructorAccessor%d%e", "GeneratedConstructorAccessor"},

    /* A function that only moved within its file. */
    {":%d)", ")"},
    {":%d:%d)", ")"},
    {"js:%d:%d%e", "js"},
    {"ts:%d:%d%e", "ts"},

    /* Rust: of a symbol, of a crate, and of a file that cargo built. */
    {"::h%h%e", ""},
    {"[%h]::", "::"},
    {"-%h%e", ""},

    /* Compilers' copies of a function. */
    {" (.llvm.%x)", ""},
    {".(.llvm.%x)", ""},
    {".llvm.%x%e", ""},
    {".__uniq.%d%e", ""},
    {".isra.%d%e", ""},
    {".constprop.%d%e", ""},
    {".part.%d%e", ""},
    {".lto_priv.%d%e", ""},
    {".specialized.%d%e", ""},
    {".cold.%d%e", ".cold"},

    /* Addresses, and files that are named after a process. */
    {"0x%x", "0x...", true}, /* not in sad_40x20 */
    {" <%x>]", "]"},
    {"<%h>", ""},
    {"perf-%d.map", "perf-PID.map"},
    {"jitted-%d-%d.so", "jitted-PID.so"},
    {0},
};

/* What is left of " [clone .isra.0]" once the suffix has gone. */
static const rule leftover_rules[] = {{" [clone ]", ""}, {0}};

static bool take_class(fk_text *text, char class)
{
    if (class == 'e')
        return !text->length || !fk_is_word_byte(text->data[0]) || fk_starts_with(*text, "_[");
    size_t length = fk_take_while(text, class == 'd' ? fk_is_digit : fk_is_hex_digit).length;
    return length >= (class == 'h' ? 12 : 1);
}

static bool take_match(fk_text *text, const char *pattern)
{
    fk_text rest = *text;
    for (; *pattern; pattern++) {
        bool matches = *pattern == '%' ? take_class(&rest, *++pattern)
                                       : rest.length && fk_take(&rest, 1).data[0] == *pattern;
        if (!matches)
            return false;
    }
    *text = rest;
    return true;
}

static void apply(const rule *rules, fk_text name, fk_buffer *out)
{
    for (const char *start = name.data; name.length;) {
        bool is_in_word =
            name.data > start && (fk_is_letter(name.data[-1]) || fk_is_digit(name.data[-1]));
        const rule *r = rules;
        while (r->pattern && !(r->pattern[0] == name.data[0] && !(r->starts_word && is_in_word) &&
                               take_match(&name, r->pattern)))
            r++;
        fk_put(out, r->pattern ? fk_text_of(r->replacement) : fk_take(&name, 1));
    }
}

void fk_put_without_hex(fk_buffer *out, fk_text name)
{
    apply(hex_rules, name, out);
}

void fk_put_stable_name(fk_buffer *out, fk_text name)
{
    /* Mangled Rust has hashes throughout, which demangling drops. */
    fk_buffer demangled = {0}, stable = {0};
    if (fk_put_demangled_frame(&demangled, name, fk_put_demangled_rust))
        name = fk_buffer_text(&demangled);
    apply(stable_rules, name, &stable);
    apply(leftover_rules, fk_buffer_text(&stable), out);
    fk_buffer_free(&demangled);
    fk_buffer_free(&stable);
}
