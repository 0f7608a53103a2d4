#include "symbols/elf_symbols.h"

#include "core/sort.h"
#include "names/demangle.h"
#include "symbols/mini_debug.h"
#include "symbols/stubs.h"

typedef struct table {
    const fk_elf *elf;
    fk_section section;
    bool is_complete; /* it lists local functions too */
} table;

enum { MAX_TABLES = 2 };

struct fk_elf_symbols {
    const fk_elf *binary;
    fk_elf *packed; /* from the binary's .gnu_debugdata, or NULL */
    table tables[MAX_TABLES];
    FK_ARRAY(fk_keyed) by_address; /* an item is a symbol's number * MAX_TABLES + its table's */
    uint32_t *best; /* for the last of each address: the place of its best alias plus 1, or 0 */
};

/* Assembly leaves functions without a type. Arm's "$x" and "$d" only mark code and data. */
static bool is_label_of_code(const table *from, const fk_elf_symbol *symbol)
{
    if (!symbol->is_label || !fk_elf_section_at(from->elf, symbol->section).is_code)
        return false;
    fk_text name = fk_elf_symbol_name(from->elf, &from->section, symbol);
    return name.length && name.data[0] != '$' && !fk_starts_with(name, ".");
}

static void add_table(fk_elf_symbols *self, size_t number, const fk_elf *elf, const char *name)
{
    table *added = &self->tables[number];
    *added = (table){elf, fk_elf_section(elf, name), strcmp(name, ".symtab") == 0};
    for (size_t i = 0, count = fk_elf_symbol_count(elf, &added->section); i < count; i++) {
        fk_elf_symbol symbol = fk_elf_symbol_at(elf, &added->section, i);
        if (symbol.section && (symbol.is_function || is_label_of_code(added, &symbol)))
            FK_PUSH(self->by_address, (fk_keyed){symbol.address, i * MAX_TABLES + number});
    }
}

fk_elf_symbols *fk_elf_symbols_new(const fk_elf *binary, const fk_elf *debug)
{
    fk_elf_symbols *self = fk_alloc_zeroed(1, sizeof *self);
    self->binary = binary;
    const fk_elf *fullest = debug && fk_elf_section(debug, ".symtab").bytes.length ? debug : binary;
    if (!fk_elf_section(fullest, ".symtab").bytes.length)
        self->packed = fk_open_mini_debug(binary);
    add_table(self, 0, self->packed ? self->packed : fullest, ".symtab");
    if (fullest == binary)
        add_table(self, 1, binary, ".dynsym");
    fk_sort_keyed(self->by_address.items, self->by_address.count);
    self->best = fk_alloc_zeroed(self->by_address.count, sizeof *self->best);
    return self;
}

void fk_elf_symbols_free(fk_elf_symbols *symbols)
{
    if (!symbols)
        return;
    fk_elf_close(symbols->packed);
    free(symbols->by_address.items);
    free(symbols->best);
    free(symbols);
}

typedef struct candidate {
    const table *from;
    fk_elf_symbol symbol;
    fk_text name;
} candidate;

static candidate candidate_at(const fk_elf_symbols *self, size_t place)
{
    size_t item = self->by_address.items[place].item;
    candidate found = {&self->tables[item % MAX_TABLES]};
    found.symbol = fk_elf_symbol_at(found.from->elf, &found.from->section, item / MAX_TABLES);
    found.name = fk_elf_symbol_name(found.from->elf, &found.from->section, &found.symbol);
    return found;
}

static bool is_underscore(char c)
{
    return c == '_';
}

/* Higher is better: sized, not weak, global, with fewer leading underscores, longer. */
static uint64_t merit(const candidate *alias, fk_buffer *scratch)
{
    enum { BITS = 24, MOST = (1 << BITS) - 1 };
    fk_text name = fk_put_demangled_bare(fk_cleared(scratch), alias->name) ? fk_buffer_text(scratch)
                                                                           : alias->name;
    uint64_t length = FK_MIN(name.length, MOST);
    uint64_t underscores = fk_take_while(&name, is_underscore).length;
    uint64_t traits =
        (alias->symbol.size ? 4U : 0) | (alias->symbol.is_weak ? 0 : 2U) | alias->symbol.is_global;
    return (traits << BITS | (MOST - FK_MIN(underscores, MOST))) << BITS | length;
}

/* Of the symbols from `first` up to `end`, which share an address. */
static size_t best_alias(const fk_elf_symbols *self, size_t first, size_t end)
{
    size_t best = first;
    fk_buffer scratch = {0};
    uint64_t most = 0;
    for (size_t i = first; i < end; i++) {
        candidate alias = candidate_at(self, i);
        uint64_t own = merit(&alias, &scratch);
        best = own > most ? i : best;
        most = FK_MAX(own, most);
    }
    fk_buffer_free(&scratch);
    return best;
}

/* One without a size reaches to the next, unless that may be far beyond unlisted functions. */
static bool spans(const candidate *found, uint64_t address, bool is_nearest)
{
    if (found->symbol.size)
        return address - found->symbol.address < found->symbol.size;
    fk_section section = fk_elf_section_at(found->from->elf, found->symbol.section);
    return is_nearest && found->from->is_complete && address - section.address < section.size;
}

static fk_symbol listed_symbol(fk_elf_symbols *self, uint64_t address)
{
    /* A function may have others within it, such as a second entry point. */
    enum { MOST_NESTED = 4 };
    const fk_keyed *list = self->by_address.items;
    size_t end = fk_count_up_to(list, self->by_address.count, sizeof *list, address);
    for (int step = 0; end && step <= MOST_NESTED; step++) {
        size_t first = end - 1;
        while (first && list[first - 1].key == list[first].key)
            first--;
        if (first + 1 < end && !self->best[end - 1])
            self->best[end - 1] = (uint32_t)best_alias(self, first, end) + 1;
        candidate best = candidate_at(self, first + 1 < end ? self->best[end - 1] - 1 : first);
        if (spans(&best, address, step == 0))
            return (fk_symbol){best.name, best.symbol.address};
        end = first;
    }
    return (fk_symbol){FK_TEXT("")};
}

fk_symbol fk_symbol_spanning(fk_elf_symbols *symbols, uint64_t address)
{
    fk_symbol found = listed_symbol(symbols, address);
    fk_stub stub;
    if (found.name.length || !fk_find_stub(symbols->binary, address, &stub))
        return found;
    fk_text target = stub.name.length ? stub.name : listed_symbol(symbols, stub.resolver).name;
    return (fk_symbol){target, stub.address, .is_stub = true};
}

bool fk_symbol_named(const fk_elf_symbols *symbols, fk_text name, uint64_t *address)
{
    for (size_t i = 0; i < symbols->by_address.count; i++) {
        candidate found = candidate_at(symbols, i);
        if (fk_equal(found.name, name) || fk_equal(fk_take_until(&found.name, '@'), name)) {
            *address = found.symbol.address;
            return true;
        }
    }
    return false;
}
