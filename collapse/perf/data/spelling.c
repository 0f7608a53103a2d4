#include "collapse/perf/data/spelling.h"

#include "collapse/perf/names.h"
#include "core/thread.h"

/* The work on one file, or on the kernel with its modules. Its key is the fk_module, or NULL. */
typedef struct file_work {
    FK_ARRAY(pd_spelt_location *) pending;
    fk_place_in_code place;
    fk_buffer scratch;
    /* Most are met at many locations. The symbolizer's texts stay where they are, so both maps go
     * by their addresses. */
    fk_map spellings; /* of fk_text, by mangled name */
    fk_map functions; /* of pd_function *, by function_key */
    fk_arena arena;

    /* The kernel's. */
    bool has_sought_kernel;
    fk_kallsyms *kallsyms;
    fk_symbolizer *symbolizer;
    fk_module *vmlinux;
    uint64_t vmlinux_shift;
} file_work;

typedef struct round {
    pd_speller *speller;
    FK_ARRAY(file_work *) files;
} round;

/* It has no padding. */
typedef struct function_key {
    const pd_code *code;
    const char *symbol, *name, *file;
    uint32_t line, first_line;
    uint32_t kinds, is_stub;
} function_key;

static void make_room(file_work *work, pd_spelt_location *spelt, size_t count)
{
    spelt->functions = fk_arena_alloc(&work->arena, count * sizeof(pd_function *));
    spelt->count = (uint32_t)count;
}

static pd_function *keep(file_work *work, pd_function function)
{
    return memcpy(fk_arena_alloc(&work->arena, sizeof function), &function, sizeof function);
}

/* The location has one function, of which at most the name is known. */
static void spell_by_name(file_work *work, pd_spelt_location *spelt, fk_text name)
{
    function_key key = {spelt->location.code, name.length ? name.data : NULL};
    pd_function **known = FK_MAP_ENTRY(&work->functions, FK_KEY(key), pd_function *);
    if (!*known)
        *known = keep(work, (pd_function){{{name}}});
    make_room(work, spelt, 1);
    spelt->functions[0] = *known;
}

static fk_text spell_symbol(file_work *work, const fk_symbol *symbol)
{
    fk_text *known = symbol->is_stub
                         ? &(fk_text){0}
                         : FK_MAP_ENTRY(&work->spellings, FK_KEY(symbol->name), fk_text);
    if (!known->data) {
        fk_put_perf_symbol(fk_cleared(&work->scratch), symbol);
        *known = fk_arena_copy(&work->arena, fk_buffer_text(&work->scratch));
    }
    return *known;
}

/* The place has a name, and this is its call `number`. */
static pd_function *spell_call(const pd_speller *self, file_work *work, const pd_code *code,
                               size_t number)
{
    const fk_place_in_code *place = &work->place;
    pd_function spelt = {fk_call_location(code->module, place, number),
                         self->options->adds_inlines};
    fk_function *function = &spelt.at.function;
    function_key key = {code,
                        function->linker_name.data,
                        place->calls.count ? place->calls.items[number].name.data : NULL,
                        function->file.data,
                        spelt.at.line,
                        function->first_line,
                        spelt.at.kinds,
                        place->symbol.is_stub};
    pd_function **known = FK_MAP_ENTRY(&work->functions, FK_KEY(key), pd_function *);
    if (*known)
        return *known;
    if (spelt.is_final) {
        fk_put_inlined_name(fk_cleared(&work->scratch), place, number, self->options->context);
        function->name = fk_arena_copy(&work->arena, fk_buffer_text(&work->scratch));
    } else {
        function->name = spell_symbol(
            work, &(fk_symbol){function->linker_name, .is_stub = place->symbol.is_stub});
    }
    return *known = keep(work, spelt);
}

static void spell_in_file(const pd_speller *self, file_work *work, pd_spelt_location *spelt)
{
    fk_module *module = spelt->location.code->module;
    fk_calls *calls = &work->place.calls;
    uint64_t address;
    if (!module->elf || !fk_elf_address_of(module->elf, spelt->location.address, &address) ||
        !fk_symbolize(module, address, self->detail, &work->place)) {
        spell_by_name(work, spelt, FK_TEXT(""));
        return;
    }
    size_t count = FK_MAX(calls->count, 1), first = self->shows_inlines ? 0 : count - 1;
    if (first && self->options->srcline) { /* as with perf, the line is that of the innermost */
        calls->items[first].file = calls->items[0].file;
        calls->items[first].line = calls->items[0].line;
    }
    make_room(work, spelt, count - first);
    for (size_t i = first; i < count; i++)
        spelt->functions[i - first] = spell_call(self, work, spelt->location.code, i);
}

/* A vmlinux is known by its build id, and lies elsewhere at each boot. */
static void open_vmlinux(const pd_speller *self, file_work *work)
{
    const fk_kernel_identity *kernel = &self->kernel;
    fk_put_format(fk_cleared(&work->scratch), "/usr/lib/debug/boot/vmlinux-%.*s",
                  FK_SHOW(kernel->release));
    work->symbolizer = fk_symbolizer_new(&self->options->symbols);
    fk_module *module =
        fk_symbolizer_module(work->symbolizer, fk_buffer_text(&work->scratch), kernel->build_id, 0);
    uint64_t anchor;
    if (kernel->build_id.length && fk_module_open(module) &&
        fk_module_find_symbol(module, kernel->anchor, &anchor)) {
        work->vmlinux = module;
        work->vmlinux_shift = kernel->anchor_address ? anchor - kernel->anchor_address : 0;
    }
}

static fk_text kernel_symbol(pd_speller *self, file_work *work, uint64_t address)
{
    if (!work->has_sought_kernel) {
        const char *problem = NULL;
        work->has_sought_kernel = true;
        if (!(work->kallsyms = fk_kallsyms_open(&self->kernel, &problem)))
            open_vmlinux(self, work);
        self->kernel_problem = work->kallsyms || work->vmlinux ? NULL : problem;
    }
    if (work->vmlinux &&
        fk_symbolize(work->vmlinux, address + work->vmlinux_shift, 0, &work->place))
        return work->place.symbol.name;
    return work->kallsyms ? fk_kallsyms_find(work->kallsyms, address) : FK_TEXT("");
}

static void spell_without_file(pd_speller *self, file_work *work, pd_spelt_location *spelt)
{
    const pd_location *location = &spelt->location;
    pd_code_kind kind = location->code->kind;
    spell_by_name(work, spelt,
                  kind == PD_KERNEL    ? kernel_symbol(self, work, location->address)
                  : kind == PD_PROGRAM ? location->code->label
                                       : location->jit_name);
}

static int by_address(const void *a, const void *b)
{
    const pd_spelt_location *const *first = a, *const *second = b;
    return FK_COMPARE((*first)->location.address, (*second)->location.address);
}

static void work_on_file(void *context, size_t number)
{
    pd_speller *self = ((round *)context)->speller;
    file_work *work = ((round *)context)->files.items[number];
    FK_SORT(work->pending, by_address); /* neighbours need the same parts of the indexes */
    for (size_t i = 0; i < work->pending.count; i++) {
        pd_spelt_location *spelt = work->pending.items[i];
        if (spelt->location.code->module)
            spell_in_file(self, work, spelt);
        else
            spell_without_file(self, work, spelt);
    }
    work->pending.count = 0;
}

void fk_perf_spell(pd_speller *self, pd_batch *batch)
{
    round next = {self};
    self->kernel = batch->kernel;
    for (size_t i = 0; i < batch->locations.count; i++) {
        pd_spelt_location *spelt = &batch->locations.items[i];
        file_work *work =
            FK_TABLE_ENTRY(&self->work, FK_KEY(spelt->location.code->module), file_work);
        if (!work->pending.count)
            FK_PUSH(next.files, work);
        FK_PUSH(work->pending, spelt);
    }
    fk_parallel_for(next.files.count, self->threads, work_on_file, &next);
    free(next.files.items);
}

void fk_perf_speller_free(pd_speller *self)
{
    FK_EACH(file_work, work, &self->work) {
        free(work->pending.items);
        free(work->place.calls.items);
        fk_buffer_free(&work->scratch);
        fk_map_free(&work->spellings);
        fk_map_free(&work->functions);
        fk_arena_free(&work->arena);
        fk_kallsyms_close(work->kallsyms);
        fk_symbolizer_free(work->symbolizer);
    }
    fk_table_free(&self->work);
}
