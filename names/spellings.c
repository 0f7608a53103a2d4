#include "names/spellings.h"

#include "names/demangle.h"
#include "names/symbol.h"

#define UNKNOWN FK_TEXT("[unknown]")

static void put_or(fk_buffer *out, fk_text name, fk_text fallback)
{
    fk_put(out, name.length ? name : fallback);
}

static void put_module(fk_buffer *out, fk_text module)
{
    fk_put_byte(out, '[');
    put_or(out, fk_base_name(module), FK_TEXT("unknown"));
    fk_put_byte(out, ']');
}

static void spell_plainly(fk_buffer *out, const fk_naming *naming, const fk_location *at)
{
    fk_text name = at->function.name;
    fk_put(out, name);
    if (fk_without_mark(name).length == name.length)
        fk_put_mark(out, at->kinds & naming->marks);
}

const fk_naming fk_plain_naming = {spell_plainly};
const fk_naming fk_native_naming = {spell_plainly, .may_have_urls = true, .tells_files_apart = true,
                                    .marks = FK_INLINED | FK_KERNEL};

static bool drop_number(fk_text *text)
{
    return fk_drop_while(text, fk_is_digit).length > 0;
}

unsigned fk_perf_module_kind(fk_text module)
{
    if (fk_starts_with(module, "["))
        return fk_contains(module, "unknown") ? 0 : FK_KERNEL;
    fk_text file = fk_base_name(module);
    if (fk_is(file, "vmlinux") || fk_starts_with(file, "vmlinux-") || fk_ends_with(file, ".ko") ||
        fk_contains(file, ".ko."))
        return FK_KERNEL;
    if (fk_drop_suffix(&module, ".map"))
        return drop_number(&module) && fk_ends_with(module, "/tmp/perf-") ? FK_JIT : 0;
    bool is_injected = fk_drop_suffix(&file, ".so") && drop_number(&file) &&
                       fk_drop_suffix(&file, "-") && drop_number(&file) && fk_is(file, "jitted-");
    return is_injected ? FK_JIT : 0;
}

static bool is_not_quote(char c)
{
    return c != '"' && c != '\'';
}

void fk_put_perf_name(fk_buffer *out, const fk_naming *naming, fk_text name, unsigned kind)
{
    if (naming->is_java && fk_has_byte(name, '/'))
        fk_take_prefix(&name, "L");
    bool is_marked =
        kind && kind != FK_KERNEL && fk_contains(name, kind == FK_JIT ? "_[j]" : "_[i]");
    for (bool has_quotes = fk_has_byte(name, '"') || fk_has_byte(name, '\'');
         has_quotes && name.length; fk_take(&name, 1))
        fk_put(out, fk_take_while(&name, is_not_quote));
    fk_put(out, name);
    fk_put_mark(out, is_marked ? 0 : kind);
}

/* A JIT's symbol may end in its file, whose path can hold parentheses, as in
 * "JS:*f /app/(shop)/a.js:1:2". */
static fk_text without_perf_arguments(fk_text call)
{
    fk_text name = fk_without_arguments(call), before = name;
    if (name.length == call.length)
        return call;
    fk_text last_word = fk_drop_while(&before, fk_is_not_blank), after = fk_tail(call, name.length);
    bool has_path = fk_contains(name, " /") || fk_contains(name, ":/") ||
                    (before.length && fk_has_byte(last_word, '/'));
    bool ends_in_line = drop_number(&after) && fk_ends_with(after, ":");
    return has_path && (ends_in_line || fk_contains(after, ")/") || fk_contains(after, ")."))
               ? call
               : name;
}

static void spell_perf(fk_buffer *out, const fk_naming *naming, const fk_location *at)
{
    unsigned kind = at->kinds & naming->marks & FK_INLINED;
    if (!kind && naming->marks & ~(unsigned)FK_INLINED)
        kind = fk_perf_module_kind(at->module) & naming->marks;
    fk_put_perf_name(out, naming, without_perf_arguments(at->function.name), kind);
}

const fk_naming fk_perf_naming = {spell_perf};

static fk_text trim_dtrace(const fk_naming *naming, fk_text symbol)
{
    if (!naming->shows_offsets || naming->is_leaf)
        symbol = fk_without_offset(symbol);
    return symbol.length ? symbol : FK_TEXT("-");
}

static void spell_dtrace(fk_buffer *out, const fk_naming *naming, const fk_location *at)
{
    fk_text whole = at->function.name;
    fk_text name = naming->shows_offsets ? fk_without_offset(whole) : whole;
    fk_text offset = fk_tail(whole, name.length);
    if (fk_has_byte(name, '/') && !fk_has_byte(name, '`'))
        fk_take_prefix(&name, "L");
    fk_put(out, fk_contains(name, "::") ? fk_without_arguments(name) : name);
    fk_put(out, offset);
    fk_put_mark(out, at->kinds & FK_INLINED);
}

const fk_naming fk_dtrace_naming = {spell_dtrace, trim_dtrace};

static bool take_stap_address(fk_text *line)
{
    fk_text rest = *line;
    if (!fk_take_prefix(&rest, "0x") || !fk_take_while(&rest, fk_is_hex_digit).length ||
        !fk_take_prefix(&rest, " : "))
        return false;
    *line = rest;
    return true;
}

/* "0xADDRESS : NAME+0xOFFSET/0xSIZE [MODULE]", or without a name "0xADDRESS [MODULE+0xOFFSET]". */
static void spell_stap(fk_buffer *out, const fk_naming *naming, const fk_location *at)
{
    (void)naming;
    fk_text name = fk_head(at->function.name, fk_find_last(at->function.name, "+0x"));
    bool has_offset = name.length < at->function.name.length;
    bool has_address = take_stap_address(&name);

    uint64_t address;
    fk_text rest = name;
    if (has_offset && fk_parse_hex(fk_take_word(&rest), &address) && fk_take_prefix(&rest, " [")) {
        put_module(out, rest);
        return;
    }
    if (!has_address && fk_contains(name, " : "))
        name = fk_tail(name, fk_find_last(name, " : ") + 3);
    put_or(out, name, FK_TEXT("-"));
}

const fk_naming fk_stap_naming = {spell_stap};

static void spell_gdb(fk_buffer *out, const fk_naming *naming, const fk_location *at)
{
    (void)naming;
    put_or(out, fk_without_values(at->function.name), FK_TEXT("??"));
}

const fk_naming fk_gdb_naming = {spell_gdb};

void fk_put_sample_module(fk_buffer *out, const fk_naming *naming, fk_text module)
{
    fk_drop_suffix(&module, ".dylib");
    if (module.length && naming->shows_modules)
        fk_put_format(out, "%.*s`", FK_SHOW(module));
}

static void spell_sample(fk_buffer *out, const fk_naming *naming, const fk_location *at)
{
    fk_text name = fk_head(at->function.name, fk_find(at->function.name, "  [0x"));
    fk_put_sample_module(out, naming, at->module);
    fk_put(out, fk_take_word(&name));
    for (fk_text word; (word = fk_take_word(&name)).length;) {
        fk_put_byte(out, ' ');
        fk_put(out, word);
    }
}

const fk_naming fk_sample_naming = {spell_sample};

/* "java.util.HashMap.get" is shortened to "j.u.HashMap.get". */
void fk_put_java_method(fk_buffer *out, const fk_naming *naming, fk_text method)
{
    fk_text type = fk_head(method, naming->shortens_packages ? fk_find_last_byte(method, '.') : 0);
    fk_text packages =
        fk_take(&method, fk_find_last_byte(type, '.') + 1); /* FK_NOWHERE wraps to 0 */
    while (packages.length) {
        fk_text word = fk_take_while(&packages, fk_is_word_byte);
        fk_put(out, word.length ? fk_head(word, 1) : fk_take(&packages, 1));
    }
    fk_put(out, method);
}

/* Some dumps put a module first, as "java.base@17/" or "app//". The slash of a hidden class, as in
 * "Main$$Lambda/0x01.run", comes before a number. */
static void spell_jstack(fk_buffer *out, const fk_naming *naming, const fk_location *at)
{
    fk_text method = at->function.name;
    size_t start = 0;
    for (size_t i = 0; i + 1 < method.length; i++)
        if (method.data[i] == '/' && !fk_is_digit(method.data[i + 1]))
            start = i + 1;
    fk_text module = fk_head(method, start);
    bool is_module =
        fk_has_byte(module, '.') || fk_has_byte(module, '@') || fk_ends_with(module, "//");
    fk_put_java_method(out, naming, is_module ? fk_tail(method, start) : method);
}

const fk_naming fk_jstack_naming = {spell_jstack};

/* Rust that was demangled while recording: "<T as Trait>::f" or "f::<T>". */
static bool is_demangled_rust(const fk_function *function)
{
    fk_text stem = fk_head(function->name, fk_find_byte(function->name, '<'));
    return fk_ends_with(function->file, ".rs") || !stem.length ||
           (fk_ends_with(stem, "::") && !fk_has_byte(stem, '('));
}

static void spell_heaptrack(fk_buffer *out, const fk_naming *naming, const fk_location *at)
{
    const fk_function *function = &at->function;
    if (!function->name.length) {
        put_module(out, at->module);
        return;
    }
    if (!fk_put_demangled_rust(out, function->name))
        (naming->keeps_templates || is_demangled_rust(function)
             ? fk_put
             : fk_put_without_templates)(out, function->name);
    if (function->file.length)
        fk_put_place(out, function->file, 0);
}

const fk_naming fk_heaptrack_naming = {spell_heaptrack, .shows_files = true,
                                       .tells_files_apart = true};

/* jeprof writes "main<00000000000011c0>", which changes with every build. */
static fk_text without_address(fk_text function)
{
    fk_text name = function;
    bool has_one = fk_drop_suffix(&name, ">") &&
                   fk_drop_while(&name, fk_is_hex_digit).length == 16 && fk_drop_suffix(&name, "<");
    return has_one ? name : function;
}

static void spell_jemalloc(fk_buffer *out, const fk_naming *naming, const fk_location *at)
{
    (void)naming;
    fk_text name = without_address(at->function.name);
    if (!name.length)
        put_module(out, at->module);
    else if (!fk_put_demangled(out, name))
        fk_put(out, name);
    fk_put_mark(out, at->kinds & FK_INLINED);
}

const fk_naming fk_jemalloc_naming = {spell_jemalloc};

/* A Java method is one frame, whatever compiled it. */
static void spell_jfr(fk_buffer *out, const fk_naming *naming, const fk_location *at)
{
    fk_text name = at->function.name;
    for (size_t i = 0; i < name.length; i++)
        fk_put_byte(out, (char)(naming->is_java && name.data[i] == '/' ? '.' : name.data[i]));
    fk_put(out, name.length ? FK_TEXT("") : UNKNOWN);
    fk_put_mark(out, at->kinds & FK_KERNEL ? FK_KERNEL : naming->is_java ? FK_JIT : 0);
}

const fk_naming fk_jfr_naming = {spell_jfr};

/* It shows no line, because py-spy gives the sample's, which would split a function. */
static void spell_speedscope(fk_buffer *out, const fk_naming *naming, const fk_location *at)
{
    (void)naming;
    fk_text name = at->function.name.length ? at->function.name : UNKNOWN;
    unsigned mark = fk_drop_mark(&name);
    fk_put(out, name);
    if (at->function.file.length)
        fk_put_place(out, at->function.file, 0);
    fk_put_mark(out, mark);
}

const fk_naming fk_speedscope_naming = {spell_speedscope, .shows_files = true,
                                        .may_have_urls = true, .tells_files_apart = true};

static void spell_v8(fk_buffer *out, const fk_naming *naming, const fk_location *at)
{
    (void)naming;
    put_or(out, at->function.name, FK_TEXT("(anonymous)"));
    if (at->function.file.length)
        fk_put_place(out, at->function.file, at->function.first_line);
}

const fk_naming fk_v8_naming = {spell_v8, .shows_files = true, .may_have_urls = true,
                                .tells_files_apart = true};
