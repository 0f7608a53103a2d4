#include "collapse/jemalloc/memory_map.h"

#include "collapse/addresses.h"
#include "symbols/builds.h"

#include <sys/stat.h>

typedef struct mapped_file {
    fk_module *module;
    uint64_t code_end; /* the greatest offset at which one of its mappings ends */
    bool is_deleted, was_named;
} mapped_file;

/* START-END PERMISSIONS OFFSET DEVICE INODE [PATH] */
bool fk_jemalloc_add_mapping(je_memory_map *map, fk_text line)
{
    fk_mapping added;
    fk_text range = fk_take_word(&line), permissions = fk_take_word(&line);
    if (!fk_parse_hex(fk_take_until(&range, '-'), &added.start) ||
        !fk_parse_hex(range, &added.end) || !fk_parse_hex(fk_take_word(&line), &added.offset))
        return false;
    map->boundaries |= added.start | added.end | added.offset;
    fk_take_word(&line);
    fk_take_word(&line);
    fk_text path = fk_trim(line);
    if (!fk_has_byte(permissions, 'x') || !path.length)
        return true;

    bool is_deleted = fk_drop_suffix(&path, " (deleted)");
    mapped_file *file = added.owner = FK_TABLE_ENTRY(&map->files, path, mapped_file);
    file->module = fk_symbolizer_module(map->symbolizer, path, FK_TEXT(""), 0);
    file->is_deleted = is_deleted;
    file->code_end = FK_MAX(file->code_end, fk_file_offset(&added, added.end));
    if (!map->has_program && !fk_is_library_name(fk_base_name(path)))
        map->has_program = file->module->is_program = true;
    fk_mappings_add(&map->code, added);
    return true;
}

fk_text fk_jemalloc_module_at(const je_memory_map *map, uint64_t address)
{
    const fk_mapping *found = fk_mapping_at(&map->code, address);
    return found ? fk_table_key(found->owner) : FK_TEXT("");
}

/* Another build's code will seldom end on the same page. */
static bool fits_mappings(const je_memory_map *map, const mapped_file *file)
{
    uint64_t end = 0;
    fk_segment segment;
    for (size_t cursor = 0; fk_elf_next_segment(file->module->elf, &cursor, &segment);)
        if (segment.is_code)
            end = FK_MAX(end, segment.offset + segment.size);
    /* In a short map the boundaries may all be aligned further by chance. */
    for (uint64_t page = 4 << 10; page <= 64 << 10 && map->boundaries % page == 0; page *= 4)
        if (file->code_end == ((end - 1) | (page - 1)) + 1)
            return true;
    return false;
}

static void open_file(const je_memory_map *map, const mapped_file *file)
{
    fk_module *module = file->module;
    struct stat built, dumped;
    fk_module_open(module);
    if (file->is_deleted && !module->is_chosen)
        fk_module_reject(module, "it was replaced or deleted while the process ran");
    else if (module->elf && !fits_mappings(map, file))
        fk_module_reject(module, "it is not the build that the process ran");
    else if (module->elf && !module->is_chosen && stat(module->file, &built) == 0 &&
             stat(map->reader->file_name, &dumped) == 0 && built.st_mtime > dumped.st_mtime)
        fk_reader_warn(map->reader, FK_MISSING_NAMES,
                       "%s is newer than the dump; if it was rebuilt, the names from it are wrong",
                       module->file);
}

const fk_module *fk_jemalloc_symbolize(je_memory_map *map, uint64_t address)
{
    const fk_mapping *found = fk_mapping_at(&map->code, address);
    if (!found)
        return NULL;
    mapped_file *file = found->owner;
    fk_module *module = file->module;
    if (!module->was_tried)
        open_file(map, file);

    if (!module->elf || !fk_elf_address_of(module->elf, fk_file_offset(found, address), &address) ||
        !fk_symbolize(module, address, FK_WITH_INLINES | fk_wanted_lines(&map->reader->stacks),
                      &map->place))
        return NULL;
    file->was_named = true;
    return module;
}

void fk_jemalloc_report_modules(const je_memory_map *map)
{
    fk_reader *reader = map->reader;
    fk_log log = reader->log;
    if (!fk_symbolizer_report(map->symbolizer, &log)) {
        fk_reader_fail(reader, "%s", log.error);
        return;
    }

    FK_EACH(const mapped_file, file, &map->files) {
        const fk_module *module = file->module;
        fk_text name = fk_base_name(module->path);
        if (fk_starts_with(name, "libjemalloc"))
            continue;
        if (module->problem)
            fk_diagnose(reader,
                        (fk_diagnostic){FK_MISSING_NAMES,
                                        .advice = "--binary or --sysroot says where it is"},
                        "no symbols for [%.*s]: %s: %s", FK_SHOW(name), module->file,
                        module->problem);
        else if (module->was_tried && !file->was_named)
            fk_reader_warn(reader, FK_MISSING_NAMES,
                           "no symbols for [%.*s]: it is stripped, and no debug file was found",
                           FK_SHOW(name));
    }
}

void fk_jemalloc_map_free(je_memory_map *map)
{
    fk_symbolizer_free(map->symbolizer);
    free(map->code.items);
    fk_table_free(&map->files);
    free(map->place.calls.items);
}
