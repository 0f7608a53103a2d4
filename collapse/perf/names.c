#include "collapse/perf/names.h"

#include "collapse/runtime.h"
#include "names/demangle.h"
#include "names/spellings.h"
#include "names/symbol.h"

static void put_id(fk_buffer *out, char separator, fk_text id)
{
    fk_put_byte(out, separator);
    fk_put(out, id.length ? id : FK_TEXT("?"));
}

fk_name fk_perf_root(fk_reader *reader, fk_text comm, fk_text pid, fk_text tid)
{
    const fk_perf_options *options = reader->state;
    if (options->no_comm && !reader->stacks.request->by_thread)
        return FK_NO_NAME;
    fk_buffer *name = fk_cleared(&reader->scratch);
    fk_put(name, comm.length ? comm : FK_TEXT("[unnamed]"));
    for (size_t i = 0; i < name->length; i++)
        if (name->data[i] == ' ')
            name->data[i] = '_';
    if (options->pid || options->tid)
        put_id(name, '-', pid);
    if (options->tid)
        put_id(name, '/', tid);
    return fk_label_frame(&reader->stacks, fk_buffer_text(name), FK_THREAD_LABEL);
}

void fk_note_perf_sample(fk_builder *stacks, const fk_perf_header *header)
{
    fk_count seconds;
    fk_set_time(stacks, fk_parse_count(header->time, &seconds) ? fk_time_from(seconds, 1000000000)
                                                               : FK_NO_TIME);
    stacks->thread = fk_find_thread(stacks, (fk_thread){header->tid, header->comm, header->pid});
}

static bool is_known(fk_text module)
{
    return module.length && !fk_is(module, "[unknown]");
}

static unsigned kind_of(fk_text module)
{
    return fk_is(module, "[vdso]") ? 0 : fk_perf_module_kind(module);
}

bool fk_runs_in_kernel(const fk_perf_frame *frame)
{
    return kind_of(frame->module) == FK_KERNEL;
}

void fk_start_perf_naming(fk_reader *reader)
{
    const fk_perf_options *options = reader->state;
    reader->stacks.naming.marks = (options->kernel ? FK_KERNEL : 0U) | (options->jit ? FK_JIT : 0U);
}

static void push_unknown(fk_reader *reader, const fk_perf_frame *frame, fk_location *at)
{
    fk_buffer *name = fk_cleared(&reader->scratch);
    fk_put_byte(name, '[');
    fk_put(name, is_known(frame->module) ? fk_base_name(frame->module) : FK_TEXT("unknown"));
    if (((const fk_perf_options *)reader->state)->addrs)
        fk_put_format(name, " <%.*s>", FK_SHOW(frame->address));
    fk_put_byte(name, ']');
    at->function.name = fk_buffer_text(name);
    fk_push_location(&reader->stacks, at);
}

bool fk_push_perf_frame(fk_reader *reader, const fk_perf_frame *frame, fk_location at, bool is_java)
{
    fk_builder *stacks = &reader->stacks;
    fk_text symbol = fk_without_offset(frame->symbol);
    bool is_inlined = fk_is(frame->module, "inlined");
    at.module = is_inlined ? FK_TEXT("") : frame->module;
    if (fk_wants_detail(stacks, FK_DETAIL_MODULES))
        at.kinds |= is_inlined ? FK_INLINED : kind_of(frame->module);

    stacks->naming.is_java = is_java;
    if (fk_is(symbol, "[unknown]")) {
        push_unknown(reader, frame, &at);
        return is_known(frame->module);
    }

    size_t first = stacks->frames.count;
    at.function.name = symbol.length ? symbol : FK_TEXT(" ");
    if (!at.function.linker_name.length && fk_ends_with(symbol, ")"))
        at.function.linker_name = symbol; /* its parameters tell overloads apart */
    fk_push_chain(stacks, &at);
    return stacks->frames.count > first;
}

void fk_add_to_last_name(fk_reader *reader, fk_text text)
{
    fk_builder *stacks = &reader->stacks;
    if (!text.length)
        return;
    fk_buffer *name = fk_cleared(&reader->scratch);
    fk_location at = fk_frame_location(stacks->profile, FK_LAST(stacks->frames));
    fk_put(name, fk_frame_text(stacks->profile, FK_LAST(stacks->frames)));
    fk_put_byte(name, ':');
    fk_put(name, text);
    FK_LAST(stacks->frames) = fk_spelt_frame(stacks, fk_buffer_text(name), &at);
}

void fk_put_perf_symbol(fk_buffer *out, const fk_symbol *symbol)
{
    fk_text version = symbol->name, name = fk_take(&version, fk_find_byte(version, '@'));
    if (!fk_put_demangled_bare(out, name))
        fk_put(out, name);
    fk_put(out, symbol->is_stub ? FK_TEXT("@plt") : version);
}

void fk_put_inlined_name(fk_buffer *out, const fk_place_in_code *place, size_t number, bool context)
{
    fk_put_function(out, place, number);
    const fk_call *call = place->calls.count ? &place->calls.items[number] : NULL;
    if (context && call && call->line)
        fk_put_format(out, ":%.*s:%u", FK_SHOW(fk_base_name(call->file)), (unsigned)call->line);
    else if (context)
        fk_put_string(out, ":??:?");
}
