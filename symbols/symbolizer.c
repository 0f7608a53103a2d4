#include "symbols/symbolizer.h"

#include "core/map.h"
#include "core/table.h"
#include "names/demangle.h"
#include "symbols/addr2line.h"
#include "symbols/builds.h"

#include <stdatomic.h>

/* Each holds a process and two descriptors. A recording of a whole machine can name thousands. */
enum { MAX_RUNNING_ADDR2LINES = 128 };

struct fk_symbolizer {
    const fk_symbolizer_options *options;
    fk_table modules; /* by path and build id */
    atomic_size_t running_addr2lines;
};

/* What is opened to answer questions, each part when it is first needed. */
typedef struct fk_module_names {
    fk_elf *binary, *debug;
    fk_buffer debug_path;
    fk_elf_symbols *symbols;

    bool has_sought_dwarf, lacks_shared_dwarf, uses_addr2line;
    fk_inlines *inlines;
    fk_addr2line *addr2line;
    fk_arena answers;
    char *addr2line_failure;
} module_names;

bool fk_check_symbolizer_options(const fk_symbolizer_options *options, fk_log *log)
{
    for (size_t i = 0; i < options->binaries.count; i++) {
        fk_elf *elf = fk_elf_open(options->binaries.items[i], log);
        if (!elf)
            return fk_fail(log, "--binary %s: %s", options->binaries.items[i], log->error);
        fk_elf_close(elf);
    }
    return true;
}

void fk_symbolizer_options_free(fk_symbolizer_options *options)
{
    free(options->binaries.items);
}

fk_symbolizer *fk_symbolizer_new(const fk_symbolizer_options *options)
{
    fk_symbolizer *symbolizer = fk_alloc_zeroed(1, sizeof *symbolizer);
    symbolizer->options = options;
    return symbolizer;
}

static void free_module(fk_module *module)
{
    module_names *names = module->names;
    fk_addr2line_stop(names->addr2line);
    fk_inlines_close(names->inlines);
    fk_elf_symbols_free(names->symbols);
    fk_elf_close(names->binary);
    fk_elf_close(names->debug);
    fk_buffer_free(&names->debug_path);
    fk_arena_free(&names->answers);
    free(names->addr2line_failure);
    free(names);
    free(module->file);
    free(module->problem);
}

void fk_symbolizer_free(fk_symbolizer *symbolizer)
{
    if (!symbolizer)
        return;
    FK_EACH(fk_module, module, &symbolizer->modules)
        free_module(module);
    fk_table_free(&symbolizer->modules);
    free(symbolizer);
}

fk_module *fk_symbolizer_module(fk_symbolizer *symbolizer, fk_text path, fk_text build_id,
                                uint64_t identity)
{
    fk_buffer key = {0};
    fk_put(&key, path);
    fk_put_byte(&key, '\0');
    fk_put(&key, FK_KEY(identity));
    fk_put(&key, build_id);
    fk_module *module = FK_TABLE_ENTRY(&symbolizer->modules, fk_buffer_text(&key), fk_module);
    fk_buffer_free(&key);
    if (module->symbolizer)
        return module;

    *module =
        (fk_module){.path = fk_head(fk_table_key(module), path.length),
                    .build_id = fk_tail(fk_table_key(module), path.length + 1 + sizeof identity),
                    .symbolizer = symbolizer,
                    .names = fk_alloc_zeroed(1, sizeof(module_names))};
    for (size_t i = 0; i < FK_MIN(build_id.length, sizeof module->build_id_in_hex / 2); i++)
        snprintf(module->build_id_in_hex + 2 * i, 3, "%02x", (unsigned char)build_id.data[i]);
    return module;
}

void fk_module_reject(fk_module *module, const char *problem)
{
    module->elf = NULL;
    free(module->problem);
    module->problem = fk_copy_string(fk_text_of(problem));
}

/* Takes over `elf`, which may be NULL with the cause in `log`. */
static bool accept(fk_module *module, fk_elf *elf, fk_log *log)
{
    if (elf && module->build_id.length &&
        !fk_is_same_build_id(module->build_id, fk_elf_build_id(elf))) {
        fk_elf_close(elf);
        return fk_fail(log, "it is not the build that the process ran");
    }
    module->elf = module->names->binary = elf;
    return elf != NULL;
}

/* The first file that was meant to be it stays as `file`, to be named with its problem. */
static bool try_file(fk_module *module, const char *file, bool is_meant)
{
    fk_log log = {0};
    bool is_found = accept(module, fk_elf_open(file, &log), &log);
    if (is_found || (is_meant && !module->file)) {
        free(module->file);
        free(module->problem);
        module->file = fk_copy_string(fk_text_of(file));
        module->problem = is_found ? NULL : fk_copy_string(fk_text_of(log.error));
    }
    return is_found;
}

static bool is_meant_for(const fk_module *module, fk_text binary)
{
    fk_text name = fk_base_name(binary);
    if (fk_equal(name, fk_base_name(module->path)))
        return true;
    if (!module->is_program || fk_is_library_name(name))
        return false;
    FK_EACH(const fk_module, other, &module->symbolizer->modules)
        if (fk_equal(name, fk_base_name(other->path)))
            return false;
    return true;
}

static bool try_binaries(fk_module *module)
{
    const fk_strings *binaries = &module->symbolizer->options->binaries;
    for (size_t i = 0; i < binaries->count; i++) {
        bool is_meant = is_meant_for(module, fk_text_of(binaries->items[i]));
        if ((is_meant || module->build_id.length) && try_file(module, binaries->items[i], is_meant))
            return true;
    }
    return false;
}

/* The kernel's own library has no file, but this process has it too. */
static bool try_own_vdso(fk_module *module)
{
    fk_log log = {0};
    fk_text image = fk_own_vdso();
    return accept(module, image.length ? fk_elf_from_bytes(image, &log) : NULL, &log);
}

bool fk_module_open_at(fk_module *module, const char *file)
{
    module->is_chosen = try_binaries(module);
    return module->was_tried = module->is_chosen || try_file(module, file, false);
}

bool fk_module_open(fk_module *module)
{
    if (module->was_tried)
        return module->elf != NULL;
    module->was_tried = true;
    if ((module->is_chosen = try_binaries(module)))
        return true;

    const char *sysroot = module->symbolizer->options->sysroot;
    bool is_vdso = fk_is(module->path, "[vdso]");
    fk_buffer own = {0}, cached = {0};
    fk_put_format(&own, "%s%s", sysroot ? sysroot : "", module->path.data);
    if (!is_vdso && try_file(module, fk_buffer_string(&own), true))
        module->is_chosen = sysroot != NULL;
    else if (fk_put_cached_path(&cached, module->build_id, is_vdso ? "vdso" : "elf"))
        try_file(module, fk_buffer_string(&cached), false);
    if (is_vdso && !module->elf) {
        module->file = fk_copy_string(module->path);
        if (!try_own_vdso(module))
            fk_module_reject(module, "it is another kernel's");
    }
    fk_buffer_free(&own);
    fk_buffer_free(&cached);
    return module->elf != NULL;
}

static bool has_dwarf(const fk_elf *elf)
{
    return fk_elf_section(elf, ".debug_info").bytes.length ||
           fk_elf_section(elf, ".zdebug_info").bytes.length;
}

static fk_elf_symbols *symbols_of(const fk_module *module)
{
    module_names *names = module->names;
    const char *sysroot = module->symbolizer->options->sysroot;
    if (names->symbols)
        return names->symbols;
    if (!has_dwarf(module->elf))
        names->debug = fk_open_debug_file(module->elf, fk_text_of(module->file), module->path,
                                          sysroot ? sysroot : "", &names->debug_path);
    return names->symbols = fk_elf_symbols_new(module->elf, names->debug);
}

static const char *dwarf_file(const fk_module *module)
{
    return module->names->debug ? fk_buffer_string(&module->names->debug_path) : module->file;
}

/* Each call's lines are "NAME" and "FILE:LINE [(discriminator N)]". */
static void parse_answer(fk_text answer, fk_calls *calls)
{
    while (answer.length) {
        fk_call call = {fk_take_line(&answer), fk_take_line(&answer)};
        call.file = fk_head(call.file, fk_find(call.file, " (discriminator "));
        uint64_t line = 0;
        fk_parse_decimal(fk_tail(call.file, fk_find_last_byte(call.file, ':') + 1), &line);
        call.line = (uint32_t)line;
        call.file = fk_head(call.file, line ? fk_find_last_byte(call.file, ':') : 0);
        FK_PUSH(*calls, call);
    }
    /* Without debug information, addr2line names the nearest symbol, however far away. */
    if (calls->count == 1 && !calls->items[0].line)
        calls->count = 0;
}

static void ask_addr2line(const fk_module *module, uint64_t address, fk_calls *calls)
{
    module_names *names = module->names;
    fk_symbolizer *symbolizer = module->symbolizer;
    const char *program =
        symbolizer->options->addr2line ? symbolizer->options->addr2line : "addr2line";
    fk_log log = {0};
    bool may_stay = names->addr2line || symbolizer->running_addr2lines++ < MAX_RUNNING_ADDR2LINES;
    if (!names->addr2line)
        names->addr2line = fk_addr2line_start(program, dwarf_file(module), &log);
    if (names->addr2line) {
        parse_answer(fk_arena_copy(&names->answers, fk_addr2line_ask(names->addr2line, address)),
                     calls);
        if (fk_addr2line_has_quit(names->addr2line))
            fk_set_error(&log, "%s ended without an answer about %.*s", program,
                         FK_SHOW(fk_base_name(module->path)));
    }
    if (log.error[0]) {
        names->addr2line_failure = fk_copy_string(fk_text_of(log.error));
        names->uses_addr2line = false;
    }
    if (!may_stay) {
        fk_addr2line_stop(names->addr2line);
        names->addr2line = NULL;
    }
}

static void seek_dwarf(const fk_module *module, unsigned detail)
{
    module_names *names = module->names;
    bool is_asked_for = module->symbolizer->options->addr2line;
    names->has_sought_dwarf = true;
    if (fk_is(module->path, "[vdso]") ||
        (!is_asked_for && !has_dwarf(names->debug ? names->debug : module->elf)))
        return;
    const char *sysroot = module->symbolizer->options->sysroot;
    fk_buffer shared = {0};
    names->lacks_shared_dwarf =
        !is_asked_for &&
        !fk_find_shared_dwarf(names->debug ? names->debug : module->elf,
                              fk_text_of(dwarf_file(module)), sysroot ? sysroot : "", &shared);
    if (!is_asked_for && !names->lacks_shared_dwarf)
        names->inlines = fk_inlines_open(dwarf_file(module),
                                         shared.length ? fk_buffer_string(&shared) : NULL, detail);
    names->uses_addr2line = !names->inlines && !names->lacks_shared_dwarf;
    fk_buffer_free(&shared);
}

bool fk_symbolize(fk_module *module, uint64_t address, unsigned detail, fk_place_in_code *place)
{
    module_names *names = module->names;
    place->calls.count = 0;
    place->symbol =
        module->elf ? fk_symbol_spanning(symbols_of(module), address) : (fk_symbol){FK_TEXT("")};
    if (module->elf && detail && !place->symbol.is_stub) {
        if (!names->has_sought_dwarf)
            seek_dwarf(module, detail);
        if (names->inlines)
            fk_inlines_at(names->inlines, address, &place->calls);
        else if (names->uses_addr2line)
            ask_addr2line(module, address, &place->calls);
    }
    return place->symbol.name.length || place->calls.count;
}

bool fk_module_find_symbol(fk_module *module, fk_text name, uint64_t *address)
{
    return module->elf && fk_symbol_named(symbols_of(module), name, address);
}

static bool is_mangled(fk_text name)
{
    return fk_starts_with(name, "_Z") || fk_starts_with(name, "_R");
}

void fk_put_function(fk_buffer *out, const fk_place_in_code *place, size_t number)
{
    fk_text symbol = fk_head(place->symbol.name, fk_find_byte(place->symbol.name, '@'));
    fk_text name = place->calls.count ? place->calls.items[number].name : symbol;
    /* Debug information gives a static C++ function only its bare name. */
    if (number + 1 == place->calls.count && !is_mangled(name) &&
        (!name.length || is_mangled(symbol)))
        name = symbol;
    if (!fk_put_demangled(out, name))
        fk_put(out, name.length ? name : FK_TEXT("??"));
    if (place->symbol.is_stub)
        fk_put_string(out, "@plt");
}

fk_location fk_call_location(const fk_module *module, const fk_place_in_code *place, size_t number)
{
    fk_call call =
        place->calls.count ? place->calls.items[number] : (fk_call){FK_TEXT(""), FK_TEXT("")};
    bool is_inlined = number + 1 < place->calls.count;
    /* The real function goes by its symbol: "malloc" is "__GI___libc_malloc" in DWARF. */
    fk_text symbol = is_inlined || !place->symbol.name.length ? call.name : place->symbol.name;
    return (fk_location){{FK_TEXT(""), symbol, call.file, call.first_line},
                         call.line,
                         is_inlined ? FK_INLINED : 0,
                         module->path,
                         fk_text_of(module->build_id_in_hex)};
}

bool fk_symbolizer_report(const fk_symbolizer *symbolizer, fk_log *log)
{
    FK_EACH(const fk_module, module, &symbolizer->modules) {
        const char *failure = module->names->addr2line_failure;
        if (module->names->lacks_shared_dwarf)
            fk_warn(log,
                    "%s has no lines or inlined calls, as the file that dwz moved part of its "
                    "debug information to is missing; give --sysroot",
                    module->path.data);
        if (failure && symbolizer->options->addr2line)
            return fk_fail(log, "%s", failure);
        if (failure) {
            fk_warn(log, "%s; inlined calls are missing without it (the package binutils) or libdw",
                    failure);
            break;
        }
    }
    return true;
}
