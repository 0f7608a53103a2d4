/* libdw's own search, dwarf_getscopes, walks a whole unit for each address, and misses functions
 * in namespaces. So units, a unit's functions and a function's inlined calls are each indexed when
 * they are first needed. Units go by their own ranges, since clang writes no .debug_aranges. */
#include "symbols/inlines.h"

#include "core/map.h"
#include "symbols/ranges.h"
#include "symbols/scopes.h"

#ifdef FK_HAS_LIBDW

/* A unit, a function or an inlined call. The value of a range is a scope's number. */
typedef struct scope {
    Dwarf_Die die;
    fk_text name; /* NULL until it is needed */
    bool is_indexed;
    fk_ranges inner;
    fk_scope_entries entries; /* a unit's */
    uint32_t entry;           /* any other's number among those of its unit */
} scope;

struct fk_inlines {
    Dwarf *dwarf, *shared;
    bool wants_lines, wants_first_lines;
    fk_ranges units;
    fk_map paths; /* of fk_text: a relative path made whole, by libdw's pointer to it */
    fk_arena arena;
    FK_ARRAY(scope) scopes;
    FK_ARRAY(size_t) path; /* the scopes that hold the last address, from its unit on */
};

/* Adds a scope for `die`, if it has any code. */
static void add_scope(fk_inlines *self, fk_ranges *ranges, Dwarf_Die *die, uint32_t entry)
{
    size_t known = ranges->list.count;
    Dwarf_Addr base, start, end;
    /* The linker leaves what it discards at address 0. */
    for (ptrdiff_t at = 0; (at = fk_dw->dwarf_ranges(die, at, &base, &start, &end)) > 0;)
        if (start)
            fk_ranges_add(ranges, start, end, self->scopes.count);
    if (ranges->list.count > known)
        FK_PUSH(self->scopes, (scope){*die, .entry = entry});
}

fk_inlines *fk_inlines_open(const char *path, const char *shared_path, unsigned detail)
{
    static const char *const parts[] = {"line", "info",     "abbrev", "str",      "str_offsets",
                                        "addr", "line_str", "ranges", "rnglists", NULL};
    fk_inlines *self = fk_alloc_zeroed(1, sizeof *self);
    self->wants_lines = detail & FK_WITH_LINES;
    self->wants_first_lines = detail & FK_WITH_FIRST_LINES;
    Dwarf *dwarf = self->dwarf =
        fk_dwarf_open(path, self->wants_lines ? parts : parts + 1, &self->arena);
    if (dwarf && shared_path && (self->shared = fk_dwarf_open(shared_path, parts, &self->arena)))
        fk_dw->dwarf_setalt(dwarf, self->shared);
    Dwarf_Die die;
    for (Dwarf_CU *unit = NULL;
         dwarf && fk_dw->dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0;)
        add_scope(self, &self->units, &die, 0);
    fk_ranges_sort(&self->units);
    if (self->scopes.count)
        return self;
    fk_inlines_close(self);
    return NULL;
}

void fk_inlines_close(fk_inlines *inlines)
{
    if (!inlines)
        return;
    for (size_t i = 0; i < inlines->scopes.count; i++) {
        fk_ranges_free(&inlines->scopes.items[i].inner);
        free(inlines->scopes.items[i].entries.items);
    }
    fk_ranges_free(&inlines->units);
    free(inlines->scopes.items);
    free(inlines->path.items);
    fk_map_free(&inlines->paths);
    fk_dwarf_close(inlines->dwarf);
    fk_dwarf_close(inlines->shared);
    fk_arena_free(&inlines->arena);
    free(inlines);
}

/* With split DWARF, a unit's contents are in a file of their own. */
static Dwarf_Die contents_of(Dwarf_Die unit)
{
    uint8_t type;
    Dwarf_Die split;
    bool is_split =
        fk_dw->dwarf_cu_info(unit.cu, NULL, &type, NULL, &split, NULL, NULL, NULL) == 0 &&
        type == DW_UT_skeleton && split.addr;
    return is_split ? split : unit;
}

/* A unit holds all its functions, however they nest. Anything else holds the calls that were
 * inlined right into it. */
static void index_scope(fk_inlines *self, size_t unit, size_t number)
{
    bool is_unit = number == unit;
    Dwarf_Die contents =
        is_unit ? contents_of(self->scopes.items[unit].die) : self->scopes.items[number].die;
    if (is_unit)
        self->scopes.items[unit].entries = fk_list_scopes(contents);
    fk_scope_entries all = self->scopes.items[unit].entries;
    uint32_t own = self->scopes.items[number].entry,
             end = is_unit ? (uint32_t)all.count : all.items[own].end;

    fk_ranges inner = {0};
    for (uint32_t i = is_unit ? 0 : own + 1; i < end; i = is_unit ? i + 1 : all.items[i].end)
        if (all.items[i].is_function == is_unit)
            add_scope(self, &inner, &(Dwarf_Die){.addr = all.items[i].address, .cu = contents.cu},
                      i);
    fk_ranges_sort(&inner);
    self->scopes.items[number].inner = inner;
    self->scopes.items[number].is_indexed = true;
}

static fk_text name_of(scope *function)
{
    static const unsigned attributes[] = {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name};
    Dwarf_Attribute value;
    for (size_t i = 0; i < FK_COUNT_OF(attributes) && !function->name.data; i++) {
        const char *name = fk_dw->dwarf_formstring(
            fk_dw->dwarf_attr_integrate(&function->die, attributes[i], &value));
        if (name)
            function->name = fk_text_of(name);
    }
    return function->name.data ? function->name : FK_TEXT("");
}

static Dwarf_Word number_in(Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Attribute value;
    Dwarf_Word number;
    return fk_dw->dwarf_formudata(fk_dw->dwarf_attr(die, attribute, &value), &number) == 0 ? number
                                                                                           : 0;
}

static void place_address(fk_call *call, Dwarf_Die *unit, uint64_t address)
{
    Dwarf_Line *row = fk_dw->dwarf_getsrc_die(unit, address);
    const char *file = row ? fk_dw->dwarf_linesrc(row, NULL, NULL) : NULL;
    int line;
    if (file && fk_dw->dwarf_lineno(row, &line) == 0)
        *call = (fk_call){call->name, fk_text_of(file), (uint32_t)line};
}

/* A caller is at the place where its callee was inlined. */
static void place_caller(fk_call *call, Dwarf_Die *unit, Dwarf_Die *callee)
{
    Dwarf_Files *files;
    size_t count;
    const char *file =
        fk_dw->dwarf_getsrcfiles(unit, &files, &count) == 0
            ? fk_dw->dwarf_filesrc(files, number_in(callee, DW_AT_call_file), NULL, NULL)
            : NULL;
    if (file)
        *call =
            (fk_call){call->name, fk_text_of(file), (uint32_t)number_in(callee, DW_AT_call_line)};
}

/* A relative path counts from the folder in which its unit was compiled. */
static fk_text whole_path(fk_inlines *self, Dwarf_Die *unit, fk_text file)
{
    if (!file.length || fk_starts_with(file, "/"))
        return file;
    fk_text *whole = FK_MAP_ENTRY(&self->paths, FK_KEY(file.data), fk_text);
    if (whole->data)
        return *whole;

    Dwarf_Attribute value;
    const char *folder = fk_dw->dwarf_formstring(fk_dw->dwarf_attr(unit, DW_AT_comp_dir, &value));
    fk_buffer path = {0};
    if (folder && folder[0] == '/')
        fk_put_format(&path, "%s/", folder);
    fk_take_prefix(&file, path.length ? "./" : "");
    fk_put(&path, file);
    *whole = fk_arena_copy(&self->arena, fk_buffer_text(&path));
    fk_buffer_free(&path);
    return *whole;
}

static uint32_t first_line_in(Dwarf_Die *function, fk_text file)
{
    const char *declared_in = file.length ? fk_dw->dwarf_decl_file(function) : NULL;
    int line;
    return declared_in && fk_is(file, declared_in) && fk_dw->dwarf_decl_line(function, &line) == 0
               ? (uint32_t)line
               : 0;
}

static void find_path(fk_inlines *self, uint64_t address)
{
    self->path.count = 0;
    for (const fk_range *found = fk_ranges_find(&self->units, address); found;) {
        size_t number = found->value;
        FK_PUSH(self->path, number);
        if (!self->scopes.items[number].is_indexed)
            index_scope(self, self->path.items[0], number);
        found = fk_ranges_find(&self->scopes.items[number].inner, address);
    }
}

void fk_inlines_at(fk_inlines *inlines, uint64_t address, fk_calls *calls)
{
    find_path(inlines, address);
    scope *scopes = inlines->scopes.items;
    const size_t *path = inlines->path.items;
    for (size_t depth = inlines->path.count; depth-- > 1;) {
        fk_call call = {name_of(&scopes[path[depth]]), FK_TEXT("")};
        if (inlines->wants_lines && depth + 1 == inlines->path.count)
            place_address(&call, &scopes[path[0]].die, address);
        else if (inlines->wants_lines)
            place_caller(&call, &scopes[path[0]].die, &scopes[path[depth + 1]].die);
        if (inlines->wants_first_lines)
            call.first_line = first_line_in(&scopes[path[depth]].die, call.file);
        call.file = whole_path(inlines, &scopes[path[0]].die, call.file);
        FK_PUSH(*calls, call);
    }
}

#else

fk_inlines *fk_inlines_open(const char *path, const char *shared_path, unsigned detail)
{
    (void)path, (void)shared_path, (void)detail;
    return NULL;
}

void fk_inlines_close(fk_inlines *inlines)
{
    (void)inlines;
}

void fk_inlines_at(fk_inlines *inlines, uint64_t address, fk_calls *calls)
{
    (void)inlines, (void)address, (void)calls;
}

#endif
