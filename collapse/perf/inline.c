#include "collapse/perf/inline.h"

#include "names/symbol.h"

static bool is_file(fk_text path)
{
    fk_text map = path;
    bool is_jit_map = fk_drop_suffix(&map, ".map") && fk_drop_while(&map, fk_is_digit).length &&
                      fk_ends_with(map, "perf-");
    bool is_bracketed = fk_has_byte(path, '[') && fk_has_byte(path, ']');
    return path.length && !is_jit_map && !is_bracketed && !fk_contains(path, "kernel.") &&
           !fk_is(path, "inlined");
}

/* Whether the function at `address` is the one that perf printed, and starts `offset` before. */
static bool is_confirmed(fk_inliner *inliner, fk_module *module, uint64_t address, fk_text name,
                         const uint64_t *offset)
{
    if (!fk_symbolize(module, address, 0, &inliner->place))
        return false;
    const fk_symbol *symbol = &inliner->place.symbol;
    if (offset && address - symbol->address != *offset)
        return false;
    fk_buffer spelling = {0};
    fk_put_perf_symbol(&spelling, symbol);
    bool is_same = fk_is(name, "[unknown]") || fk_equal(symbol->name, name) ||
                   fk_equal(fk_buffer_text(&spelling), name) ||
                   (offset && fk_contains(name, "::")); /* demanglers differ */
    fk_buffer_free(&spelling);
    return is_same;
}

/* perf prints an offset into the file or, in other versions, the address. The symbol tells which,
 * and is a third way where it is neither. */
static bool find_address(fk_inliner *inliner, fk_module *module, const fk_perf_frame *frame,
                         uint64_t *address)
{
    fk_text name = fk_without_offset(frame->symbol), rest = fk_tail(frame->symbol, name.length);
    uint64_t printed = 0, offset;
    bool has_offset = fk_take_prefix(&rest, "+") && fk_parse_hex(rest, &offset);
    fk_parse_hex(frame->address, &printed);
    if (fk_elf_address_of(module->elf, printed, address) &&
        is_confirmed(inliner, module, *address, name, has_offset ? &offset : NULL))
        return true;
    if (is_confirmed(inliner, module, *address = printed, name, has_offset ? &offset : NULL))
        return true;
    if (!has_offset || !fk_module_find_symbol(module, name, address))
        return false;
    *address += offset;
    return true;
}

/* A caller's address is that of the instruction after its call, which may be in another inlined
 * function. Where perf has stepped back already, one byte more is still within the call. */
static uint64_t address_of_call(fk_inliner *inliner, fk_module *module, uint64_t address)
{
    fk_symbolize(module, address, 0, &inliner->place);
    return address - (address > inliner->place.symbol.address);
}

static fk_text look_up(fk_reader *reader, fk_inliner *inliner, const fk_perf_frame *frame,
                       bool is_caller)
{
    const fk_perf_options *options = reader->state;
    if (!inliner->symbolizer)
        inliner->symbolizer = fk_symbolizer_new(&options->symbols);
    fk_module *module = fk_symbolizer_module(inliner->symbolizer, frame->module, FK_TEXT(""), 0);
    unsigned detail = options->context ? FK_WITH_INLINES | FK_WITH_LINES : FK_WITH_INLINES;
    uint64_t address;
    fk_buffer *lines = fk_cleared(&reader->scratch);
    if (fk_module_open(module) && find_address(inliner, module, frame, &address) &&
        fk_symbolize(module, is_caller ? address_of_call(inliner, module, address) : address,
                     detail, &inliner->place)) {
        for (size_t i = 0; i < FK_MAX(inliner->place.calls.count, 1); i++) {
            fk_put_inlined_name(lines, &inliner->place, i, options->context);
            fk_put_byte(lines, '\n');
        }
    }
    return fk_arena_copy(&inliner->texts, fk_buffer_text(lines));
}

fk_text fk_find_inlined(fk_reader *reader, fk_inliner *inliner, const fk_perf_frame *frame,
                        bool is_caller)
{
    if (!is_file(frame->module))
        return FK_TEXT("");
    fk_buffer *key = fk_cleared(&reader->scratch);
    fk_put_format(key, "%d %.*s %.*s %.*s", is_caller, FK_SHOW(frame->address),
                  FK_SHOW(frame->symbol), FK_SHOW(frame->module));
    pthread_mutex_lock(reader->state_lock);
    fk_text *known = FK_MAP_ENTRY(&inliner->answers, fk_buffer_text(key), fk_text);
    if (!known->data)
        *known = look_up(reader, inliner, frame, is_caller);
    fk_text answer = *known;
    pthread_mutex_unlock(reader->state_lock);
    return answer;
}

void fk_inliner_free(fk_inliner *inliner)
{
    fk_symbolizer_free(inliner->symbolizer);
    fk_map_free(&inliner->answers);
    fk_arena_free(&inliner->texts);
    free(inliner->place.calls.items);
}
