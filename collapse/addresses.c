#include "collapse/addresses.h"

#include "collapse/perf/names.h"
#include "collapse/runtime.h"
#include "names/mark.h"

static const fk_address_options *options_of(const fk_reader *reader)
{
    return reader->state;
}

bool fk_begin_addresses(void *state, const fk_run *run, fk_log *log)
{
    (void)run;
    return fk_check_symbolizer_options(&((fk_address_options *)state)->symbols, log);
}

void fk_release_addresses(void *state)
{
    fk_symbolizer_options_free(&((fk_address_options *)state)->symbols);
}

static void warn_of_unusable(const fk_namer *namer)
{
    enum { NAMED = 4 };
    fk_buffer *list = fk_cleared(&namer->reader->scratch);
    size_t count = 0;
    FK_EACH(const fk_module *, module, &namer->unusable) {
        if (count++ >= NAMED)
            continue;
        fk_put_string(list, list->length ? ", " : "");
        fk_put_printable(list, fk_head((*module)->path, 120));
        fk_put_format(list, " (%s)", (*module)->problem);
    }
    if (count > NAMED)
        fk_put_format(list, " and %zu more", count - NAMED);
    if (count)
        fk_diagnose(namer->reader,
                    (fk_diagnostic){FK_MISSING_NAMES, .advice = "give --binary or --sysroot"},
                    "there are no names for the code in %s", fk_buffer_string(list));
}

void fk_namer_finish(fk_namer *namer)
{
    fk_reader *reader = namer->reader;
    if (namer->symbolizer && !fk_has_failed(reader)) {
        fk_log log = {.warn = reader->log.warn, .context = reader->log.context};
        warn_of_unusable(namer);
        if (!fk_symbolizer_report(namer->symbolizer, &log))
            fk_reader_fail(reader, "%s", log.error);
    }
    fk_symbolizer_free(namer->symbolizer);
    fk_table_free(&namer->unusable);
    free(namer->place.calls.items);
}

fk_module *fk_namer_module(fk_namer *namer, fk_text path, fk_text build_id)
{
    if (!namer->symbolizer)
        namer->symbolizer = fk_symbolizer_new(&options_of(namer->reader)->symbols);
    fk_buffer *bytes = fk_cleared(&namer->reader->scratch);
    bool is_hex = fk_is_all(build_id, fk_is_hex_digit);
    for (size_t i = 0; is_hex && i + 1 < build_id.length; i += 2)
        fk_put_byte(bytes, (char)(fk_hex_value(build_id.data[i]) << 4 |
                                  fk_hex_value(build_id.data[i + 1])));
    return fk_symbolizer_module(namer->symbolizer, path, fk_buffer_text(bytes), 0);
}

void fk_push_function(fk_reader *reader, fk_location at)
{
    if (at.kinds & FK_INLINED && options_of(reader)->drops_inlines)
        return;
    at.function.name = at.function.name.length ? at.function.name : FK_TEXT("[unknown]");
    fk_push_location(&reader->stacks, &at);
}

static bool find_place(fk_namer *namer, fk_module *module, fk_address_kind kind, uint64_t address)
{
    if (fk_starts_with(module->path, "[") ||
        fk_starts_with(module->path, "linux-vdso")) /* no file */
        return false;
    if (!fk_module_open(module)) {
        *FK_TABLE_ENTRY(&namer->unusable, module->path, fk_module *) = module;
        return false;
    }
    fk_segment first = {0};
    if (kind == FK_FROM_BASE)
        fk_elf_next_segment(module->elf, &(size_t){0}, &first);
    else if (kind == FK_FILE_OFFSET && !fk_elf_address_of(module->elf, address, &address))
        return false;
    unsigned detail = (options_of(namer->reader)->drops_inlines ? 0 : FK_WITH_INLINES) |
                      fk_wanted_lines(&namer->reader->stacks);
    return fk_symbolize(module, first.address + address, detail, &namer->place);
}

static void push_unnamed(fk_reader *reader, fk_text path)
{
    fk_buffer *name = fk_cleared(&reader->scratch);
    if (fk_starts_with(path, "["))
        fk_put(name, path);
    else
        fk_put_format(name, "[%.*s]", FK_SHOW(fk_last_parts(path, 1)));
    fk_push_function(reader, (fk_location){{fk_buffer_text(name)},
                                           .kinds = fk_starts_with(path, "[kernel") ? FK_KERNEL : 0,
                                           .module = path});
}

void fk_push_address(fk_namer *namer, fk_module *module, fk_address_kind kind, uint64_t address)
{
    if (!find_place(namer, module, kind, address)) {
        push_unnamed(namer->reader, module->path);
        return;
    }
    const fk_place_in_code *place = &namer->place;
    for (size_t i = 0; i < FK_MAX(place->calls.count, 1); i++) {
        fk_location at = fk_call_location(module, place, i);
        /* Spelt as in perf's recordings, so that the two compare. */
        fk_buffer *name = fk_cleared(&namer->reader->scratch);
        fk_put_perf_symbol(name,
                           &(fk_symbol){at.function.linker_name, .is_stub = place->symbol.is_stub});
        at.function.name = fk_buffer_text(name);
        at.address = kind == FK_FILE_OFFSET ? address : 0;
        fk_push_function(namer->reader, at);
    }
}
