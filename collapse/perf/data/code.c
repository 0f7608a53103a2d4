#include "collapse/perf/data/code.h"

#include "symbols/builds.h"
#include "symbols/stubs.h"

typedef struct pd_known_location {
    pd_location location;
    const fk_unwind_rule *rule;
    bool has_sought_rule;
} known_location;

pd_code *fk_perf_code(pd_codes *codes, pd_code_kind kind, pd_file file)
{
    fk_buffer key = {0};
    uint64_t numbers[] = {kind, file.device, file.inode};
    fk_put(&key, file.path);
    fk_put_byte(&key, '\0');
    fk_put(&key, FK_KEY(numbers));
    fk_put(&key, file.build_id);
    pd_code *code = FK_TABLE_ENTRY(&codes->by_key, fk_buffer_text(&key), pd_code);
    fk_buffer_free(&key);
    if (!code->label.data) {
        *code = (pd_code){kind, fk_head(fk_table_key(code), file.path.length),
                          .device = file.device, .inode = file.inode};
        if (kind == PD_FILE)
            code->module = fk_symbolizer_module(codes->symbolizer, file.path, file.build_id,
                                                file.inode ^ file.device << 24);
    }
    return code;
}

pd_code *fk_perf_jit_code(pd_codes *codes, int32_t pid)
{
    char label[40];
    snprintf(label, sizeof label, "/tmp/perf-%d.map", (int)pid);
    pd_code *code = fk_perf_code(codes, PD_JIT, (pd_file){fk_text_of(label)});
    code->pid = pid;
    return code;
}

uint32_t fk_perf_location_number(pd_codes *codes, pd_location location)
{
    uint32_t hash = fk_hash_pair((uintptr_t)location.code,
                                 location.address + (uintptr_t)location.jit_name.data);
    fk_probe probe = fk_index_probe(&codes->index, hash);
    for (uint32_t number; fk_probe_next(&probe, &number);) {
        const pd_location *known = fk_perf_location(codes, number);
        if (known->code == location.code && known->address == location.address &&
            known->is_return == location.is_return &&
            known->jit_name.data == location.jit_name.data)
            return number;
    }
    fk_index_insert(&codes->index, hash, codes->locations.count);
    FK_PUSH(codes->locations, (known_location){location});
    return (uint32_t)codes->locations.count - 1;
}

const pd_location *fk_perf_location(const pd_codes *codes, uint32_t number)
{
    return &codes->locations.items[number].location;
}

/* The location's file and its address there, or NULL. */
static const fk_elf *file_of(const pd_location *location, uint64_t *address)
{
    const fk_elf *elf = location->code->module ? location->code->module->elf : NULL;
    return elf && fk_elf_address_of(elf, location->address, address) ? elf : NULL;
}

bool fk_perf_is_in_stub(const pd_location *location)
{
    uint64_t address;
    const fk_elf *elf = file_of(location, &address);
    return elf && fk_find_stub(elf, address, &(fk_stub){0});
}

/* Stripping moves .debug_frame to the debug file. */
static void add_debug_frame(const pd_codes *codes, pd_code *code)
{
    const fk_module *module = code->module;
    fk_buffer path = {0};
    fk_elf *debug = fk_open_debug_file(module->elf, fk_text_of(module->file), module->path,
                                       codes->sysroot ? codes->sysroot : "", &path);
    if (debug)
        fk_unwind_table_add(code->unwind_table, debug, fk_buffer_string(&path));
    fk_elf_close(debug);
    fk_buffer_free(&path);
    code->has_sought_debug_frame = true;
}

static const fk_unwind_rule *find_rule(const pd_codes *codes, const pd_location *location)
{
    pd_code *code = location->code;
    if (location->jit_name.length)
        return fk_jit_unwind_rule(code->jit, (fk_jit_place){location->jit_name, location->address});
    uint64_t address;
    const fk_elf *elf = file_of(location, &address);
    if (elf && !code->has_sought_unwind_table)
        code->unwind_table = fk_unwind_table_open(elf, code->module->file);
    code->has_sought_unwind_table |= elf != NULL;
    if (!elf || !code->unwind_table)
        return NULL;
    const fk_unwind_rule *rule = fk_unwind_rule_at(code->unwind_table, address);
    if (rule || code->has_sought_debug_frame)
        return rule;
    add_debug_frame(codes, code);
    return fk_unwind_rule_at(code->unwind_table, address);
}

const fk_unwind_rule *fk_perf_unwind_rule(pd_codes *codes, uint32_t number)
{
    known_location *known = &codes->locations.items[number];
    if (!known->has_sought_rule)
        known->rule = find_rule(codes, &known->location);
    known->has_sought_rule = true;
    return known->rule;
}

void fk_perf_codes_free(pd_codes *codes)
{
    FK_EACH(pd_code, code, &codes->by_key) {
        fk_unwind_table_close(code->unwind_table);
        fk_jit_code_free(code->jit);
        free(code->mappings.items);
    }
    fk_table_free(&codes->by_key);
    fk_symbolizer_free(codes->symbolizer);
    free(codes->locations.items);
    fk_index_free(&codes->index);
    fk_arena_free(&codes->texts);
}
