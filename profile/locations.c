#include "profile/locations.h"

#include "core/map.h"

/* A string is stored as its number plus 1, or 0 if it is empty. There is no padding. */
typedef struct packed {
    uint64_t address;
    fk_name text;
    uint32_t linker_name, file, module, build_id;
    uint32_t first_line, first_column, line;
    uint64_t kinds;
} packed;

static uint32_t store(fk_locations *self, fk_text string)
{
    return string.length ? fk_intern(&self->strings, string) + 1 : 0;
}

static fk_text stored(const fk_locations *self, uint32_t string)
{
    return string ? fk_name_text(&self->strings, string - 1) : FK_TEXT("");
}

static packed unpack(const fk_locations *self, fk_name frame)
{
    packed location = {.text = self->names.items[frame]};
    if (self->facts.items[frame] != FK_NO_NAME)
        memcpy(&location, fk_name_text(&self->packed, self->facts.items[frame]).data,
               sizeof location);
    return location;
}

static fk_name new_frame(fk_locations *self, fk_name text, fk_name facts)
{
    FK_PUSH(self->names, text);
    FK_PUSH(self->facts, facts);
    return (fk_name)self->names.count - 1;
}

fk_name fk_locations_plain(fk_locations *locations, fk_name name)
{
    while (locations->of_name.count <= name)
        FK_PUSH(locations->of_name, 0);
    if (!locations->of_name.items[name])
        locations->of_name.items[name] = new_frame(locations, name, FK_NO_NAME) + 1;
    return locations->of_name.items[name] - 1;
}

static bool is_plain(const packed *location)
{
    return memcmp(location, &(packed){.text = location->text}, sizeof *location) == 0;
}

static fk_name add(fk_locations *self, packed location)
{
    if (is_plain(&location))
        return fk_locations_plain(self, location.text);
    fk_name facts = fk_intern(&self->packed, FK_KEY(location));
    if (facts == self->of_packed.count)
        FK_PUSH(self->of_packed, new_frame(self, location.text, facts));
    return self->of_packed.items[facts];
}

static packed pack(fk_locations *self, const fk_location *facts)
{
    const fk_function *function = &facts->function;
    packed location = {facts->address, .first_line = function->first_line,
                       .first_column = function->first_column, .line = facts->line,
                       .kinds = facts->kinds};
    location.linker_name = store(self, function->linker_name);
    location.file = store(self, function->file);
    location.module = store(self, facts->module);
    location.build_id = store(self, facts->build_id);
    return location;
}

fk_name fk_locations_add(fk_locations *locations, fk_names *names, fk_text text,
                         const fk_location *facts)
{
    packed location = text.length ? pack(locations, facts) : (packed){0};
    if (!locations->names.count) {
        if (is_plain(&location))
            return fk_intern(names, text);
        for (fk_name name = 0; name < fk_names_count(names); name++)
            fk_locations_plain(locations, name);
    }
    location.text = fk_intern(names, text);
    return add(locations, location);
}

fk_location fk_locations_get(const fk_locations *locations, const fk_names *names, fk_name frame)
{
    packed at = locations->names.count ? unpack(locations, frame) : (packed){.text = frame};
    return (fk_location){{fk_without_mark(fk_name_text(names, at.text)),
                          stored(locations, at.linker_name), stored(locations, at.file),
                          at.first_line, at.first_column},
                         at.line,
                         (unsigned)at.kinds,
                         stored(locations, at.module),
                         stored(locations, at.build_id),
                         at.address};
}

unsigned fk_locations_kinds(const fk_locations *locations, fk_name frame)
{
    return locations->names.count ? (unsigned)unpack(locations, frame).kinds : 0;
}

fk_name fk_locations_at_line(fk_locations *locations, fk_name frame, uint32_t line)
{
    packed location = unpack(locations, frame);
    location.line = line;
    return add(locations, location);
}

/* Leaves `self` with its strings and no locations, and gives the locations. */
static fk_locations take_all(fk_locations *self)
{
    fk_locations old = *self;
    *self = (fk_locations){.strings = old.strings};
    old.strings = (fk_names){0};
    return old;
}

void fk_locations_rename(fk_locations *locations, fk_name *names)
{
    fk_locations old = take_all(locations);
    for (fk_name frame = 0; frame < old.names.count; frame++) {
        packed location = unpack(&old, frame);
        location.text = names[frame];
        names[frame] = add(locations, location);
    }
    fk_locations_free(&old);
}

#define SEVERAL UINT32_MAX

static uint32_t agreed(uint32_t a, uint32_t b)
{
    return !a || a == b ? b : !b ? a : SEVERAL;
}

void fk_locations_merge(fk_locations *locations, size_t name_count)
{
    fk_locations old = take_all(locations);
    packed *merged = fk_alloc_zeroed(name_count, sizeof *merged);
    for (fk_name frame = 0; frame < old.names.count; frame++) {
        packed one = unpack(&old, frame), *all = &merged[one.text];
        all->module = agreed(all->module, one.module);
        all->file = agreed(all->file, one.file);
        all->kinds |= one.kinds;
    }
    for (fk_name name = 0; name < name_count; name++) {
        packed all = merged[name];
        add(locations, (packed){.text = name,
                                .file = all.file == SEVERAL ? 0 : all.file,
                                .module = all.module == SEVERAL ? 0 : all.module,
                                .kinds = all.kinds});
    }
    free(merged);
    fk_locations_free(&old);
}

void fk_locations_free(fk_locations *locations)
{
    free(locations->names.items);
    free(locations->facts.items);
    free(locations->of_packed.items);
    free(locations->of_name.items);
    fk_names_free(&locations->packed);
    fk_names_free(&locations->strings);
    *locations = (fk_locations){0};
}
