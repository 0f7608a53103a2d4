/* {"string_table": [...], "data": [{"debug_id", "known_addresses": [[ADDRESS, SYMBOL], ...],
 *      "symbol_table": [{"symbol", "frames": [{"function", "file", "line"}, ...]}, ...]}, ...]} */
#include "collapse/firefox/sidecar.h"

#include "collapse/addresses.h"
#include "names/symbol.h"

#include <inttypes.h>
#include <unistd.h>

/* Names and files are indices of strings, or negative. */
typedef struct ff_inlined {
    int64_t function, file, line;
} ff_inlined;

typedef struct ff_symbol {
    int64_t name;
    size_t first_call, calls; /* innermost first */
    /* One entry serves all of a function's addresses, but its calls and lines are those of the
     * lowest alone, which samply looked up first. */
    uint64_t lowest_address;
} ff_symbol;

typedef struct known_address {
    uint64_t address, symbol;
} known_address;

/* A profile has a library's id in capitals, and this file has it as a UUID. */
static fk_text key_for(fk_buffer *key, fk_text debug_id, uint64_t address)
{
    enum { DIGITS = 32 };
    key->length = 0;
    for (size_t i = 0; i < debug_id.length && key->length < DIGITS; i++)
        if (fk_is_hex_digit(debug_id.data[i]))
            fk_put_byte(key, (char)fk_hex_value(debug_id.data[i]));
    fk_put(key, FK_KEY(address));
    return fk_buffer_text(key);
}

static void read_call(ff_sidecar *self, fk_json *json)
{
    ff_inlined call = {-1, -1, 0};
    FK_EACH_MEMBER(key, json) {
        if (fk_is(key, "function"))
            call.function = fk_json_integer(json, -1);
        else if (fk_is(key, "file"))
            call.file = fk_json_integer(json, -1);
        else if (fk_is(key, "line"))
            call.line = fk_json_integer(json, 0);
    }
    FK_PUSH(self->calls, call);
}

static void read_symbol(ff_sidecar *self, fk_json *json)
{
    ff_symbol symbol = {-1, self->calls.count, .lowest_address = UINT64_MAX};
    FK_EACH_MEMBER(key, json) {
        if (fk_is(key, "symbol"))
            symbol.name = fk_json_integer(json, -1);
        else if (fk_is(key, "frames"))
            FK_EACH_ITEM(i, json)
                read_call(self, json);
    }
    symbol.calls = self->calls.count - symbol.first_call;
    FK_PUSH(self->symbols, symbol);
}

static known_address read_known_address(fk_json *json)
{
    known_address known = {0, UINT64_MAX};
    FK_EACH_ITEM(i, json)
        *(i ? &known.symbol : &known.address) = (uint64_t)fk_json_integer(json, -1);
    return known;
}

static void read_library(ff_sidecar *self, fk_json *json, fk_buffer *scratch)
{
    FK_ARRAY(known_address) addresses = {0};
    size_t first = self->symbols.count;
    fk_text debug_id = FK_TEXT("");
    FK_EACH_MEMBER(key, json) {
        if (fk_is(key, "debug_id")) {
            debug_id = fk_arena_copy(&self->texts, fk_head(fk_json_text(json), 64));
        } else if (fk_is(key, "symbol_table")) {
            FK_EACH_ITEM(i, json)
                read_symbol(self, json);
        } else if (fk_is(key, "known_addresses")) {
            FK_EACH_ITEM(i, json)
                FK_PUSH(addresses, read_known_address(json));
        }
    }
    for (size_t i = 0; i < addresses.count; i++) {
        known_address known = addresses.items[i];
        if (known.symbol >= self->symbols.count - first) {
            fk_json_fail(json, "an address has a symbol that its library lacks");
            break;
        }
        ff_symbol *symbol = &self->symbols.items[first + known.symbol];
        symbol->lowest_address = FK_MIN(symbol->lowest_address, known.address);
        *FK_MAP_ENTRY(&self->symbols_by_address, key_for(scratch, debug_id, known.address),
                      size_t) = first + known.symbol;
    }
    free(addresses.items);
}

static void parse(ff_sidecar *self, fk_reader *reader, const char *path, fk_text contents)
{
    fk_json json = {.unparsed = contents};
    FK_EACH_MEMBER(key, &json) {
        if (fk_is(key, "data")) {
            FK_EACH_ITEM(i, &json)
                read_library(self, &json, &reader->scratch);
        } else if (fk_is(key, "string_table")) {
            FK_EACH_ITEM(i, &json)
                FK_PUSH(self->strings, fk_arena_copy(&self->texts, fk_json_text(&json)));
        }
    }
    if (json.status) {
        fk_reader_warn(reader, FK_MISSING_NAMES,
                       "the names in %s are not used: at byte %" PRIu64 ": %s", path,
                       json.error_byte, json.error);
        fk_firefox_sidecar_free(self);
    }
    fk_json_free(&json);
}

void fk_firefox_read_sidecar(ff_sidecar *self, fk_reader *reader)
{
    /* samply replaces the last extension, and the profile may have been packed since. */
    fk_buffer path = {0}, contents = {0};
    fk_text stem = fk_text_of(reader->file_name);
    bool is_found = false;
    for (int tries = 0; tries < 2 && !is_found && fk_reader_input(reader)->is_file; tries++) {
        if (fk_has_byte(fk_base_name(stem), '.'))
            stem.length = fk_find_last_byte(stem, '.');
        fk_put_format(fk_cleared(&path), "%.*s.syms.json", FK_SHOW(stem));
        is_found = access(fk_buffer_string(&path), F_OK) == 0;
    }
    fk_log log = {0};
    if (is_found && fk_read_whole_file(fk_buffer_string(&path), &contents, &log))
        parse(self, reader, fk_buffer_string(&path), fk_buffer_text(&contents));
    else if (is_found)
        fk_reader_warn(reader, FK_MISSING_NAMES, "%s", log.error);
    fk_buffer_free(&path);
    fk_buffer_free(&contents);
}

void fk_firefox_sidecar_free(ff_sidecar *self)
{
    fk_map_free(&self->symbols_by_address);
    free(self->symbols.items);
    free(self->calls.items);
    free(self->strings.items);
    fk_arena_free(&self->texts);
    *self = (ff_sidecar){0};
}

static fk_text string_at(const ff_sidecar *self, int64_t index)
{
    return (uint64_t)index < self->strings.count ? self->strings.items[index] : FK_TEXT("");
}

bool fk_firefox_push_saved(const ff_sidecar *self, fk_reader *reader, const ff_library *library,
                           uint64_t address)
{
    const size_t *number = FK_MAP_FIND(
        &self->symbols_by_address, key_for(&reader->scratch, library->debug_id, address), size_t);
    if (!number)
        return false;
    ff_symbol symbol = self->symbols.items[*number];
    bool is_exact = address == symbol.lowest_address;
    size_t count = FK_MAX(symbol.calls, 1);
    for (size_t i = is_exact ? 0 : count - 1; i < count; i++) {
        ff_inlined call =
            symbol.calls ? self->calls.items[symbol.first_call + i] : (ff_inlined){-1, -1};
        bool is_inlined = i + 1 < symbol.calls;
        fk_text name = string_at(self, is_inlined ? call.function : symbol.name);
        fk_push_function(
            reader, (fk_location){{fk_without_arguments(name), name, string_at(self, call.file)},
                                  is_exact ? (uint32_t)call.line : 0,
                                  is_inlined ? FK_INLINED : 0,
                                  library->path});
    }
    return true;
}
