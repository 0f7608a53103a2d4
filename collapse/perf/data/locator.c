#include "collapse/perf/data/locator.h"

#include "collapse/perf/data/files.h"

/* The location of an address that is in no mapping of the context's own. */
static pd_location outside_mappings(pd_locator *self, const pd_context *context, uint64_t address)
{
    if (!self->kernel) {
        self->kernel =
            fk_perf_code(&self->machine->codes, PD_KERNEL, (pd_file){FK_TEXT(PD_KERNEL_LABEL)});
        self->unmapped =
            fk_perf_code(&self->machine->codes, PD_UNMAPPED, (pd_file){FK_TEXT("[unknown]")});
    }
    if (context->space == &self->machine->kernel)
        return (pd_location){self->kernel, address};
    const fk_mapping *old = context->space && context->is_in_system_call
                                ? fk_mapping_at(&context->space->replaced, address)
                                : NULL;
    if (old)
        return (pd_location){old->owner, fk_file_offset(old, address)};
    /* Code without frame pointers yields no end of these, so they are one unless they are shown. */
    return (pd_location){self->unmapped, self->shows_addresses ? address : 0};
}

uint32_t fk_perf_locate_anew(pd_locator *self, const pd_context *context, uint64_t address,
                             bool is_return, pd_recent_address *recent, uint32_t state)
{
    uint64_t in_call = address - is_return;
    const fk_mapping *mapping =
        context->space ? fk_mapping_at(&context->space->mappings, in_call) : NULL;
    pd_location location = mapping ? (pd_location){mapping->owner, fk_file_offset(mapping, in_call)}
                                   : outside_mappings(self, context, in_call);
    pd_code *code = location.code;
    /* A JIT's names are complete only when it has ended. */
    if (code->kind == PD_JIT && !self->failure.error[0])
        fk_perf_await_end(self->container, &self->failure);
    fk_perf_prepare_code(&self->machine->codes, code);
    location.is_return = is_return;
    fk_jit_place place = {0};
    if (code->jit)
        place = fk_jit_place_at(code->jit, in_call, code->has_times ? context->time : UINT64_MAX);
    /* All addresses in one piece of a JIT's code are alike, unless it has rules for unwinding. */
    if (code->kind == PD_JIT && code->is_prepared && (place.name.length || !self->shows_addresses))
        location = (pd_location){code, place.offset, .jit_name = place.name};

    uint32_t number = fk_perf_location_number(&self->machine->codes, location);
    self->was_mapped = code != self->unmapped;
    if ((mapping || code == self->kernel) && !code->has_times)
        *recent = (pd_recent_address){address, state, number};
    return number;
}
