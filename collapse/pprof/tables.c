#include "collapse/pprof/tables.h"

#include "core/io/cursor.h"

#include <inttypes.h>

static uint64_t known_number(uint64_t number)
{
    if (number < PPROF_OURS)
        return number;
    return number < PPROF_OURS_IN_FILE
               ? PPROF_FIELD_COUNT
               : FK_MIN(number - PPROF_OURS_IN_FILE + PPROF_OURS, PPROF_FIELD_COUNT);
}

/* False if there is no such field, and if it overruns the cursor. */
static bool take_field(fk_cursor *at, pprof_field *field)
{
    uint64_t key = fk_take_varint(at), type = key & 7;
    *field = (pprof_field){known_number(key >> 3), .bytes = at->rest,
                           .has_length = type == PPROF_LENGTH};
    if (type == PPROF_VARINT) {
        field->value = fk_take_varint(at);
        field->bytes.length -= at->rest.length;
    } else if (type == PPROF_LENGTH) {
        field->bytes = fk_take_bytes(at, fk_take_varint(at));
    } else if (type == PPROF_FIXED64 || type == PPROF_FIXED32) {
        fk_take_bytes(at, type == PPROF_FIXED64 ? 8 : 4);
        field->number = PPROF_FIELD_COUNT;
    } else {
        return false;
    }
    return field->number && !at->has_overrun;
}

static bool fits_profile(const pprof_field *field)
{
    return field->number == PROFILE_COMMENT || field->number >= PPROF_OURS ||
           field->has_length ==
               (field->number <= PROFILE_STRING || field->number == PROFILE_PERIOD_TYPE);
}

static bool is_message(fk_text bytes)
{
    fk_cursor at = {bytes};
    for (pprof_field field; at.rest.length;)
        if (!take_field(&at, &field) || field.number >= PPROF_FIELD_COUNT)
            return false;
    return true;
}

static bool is_textual(char c)
{
    return (unsigned char)c >= '\t';
}

bool fk_pprof_recognise(fk_text head)
{
    fk_cursor at = {head};
    size_t signs = 0;
    for (pprof_field field; at.rest.length;) {
        uint64_t number = fk_take_varint(&(fk_cursor){at.rest}) >> 3;
        if (!take_field(&at, &field))
            break;
        bool is_unlikely = field.number == PPROF_FIELD_COUNT && number > 2 * (uint64_t)PPROF_OURS;
        bool holds_message = field.number < PROFILE_STRING;
        if (!fits_profile(&field) || is_unlikely || (holds_message && !is_message(field.bytes)))
            return false;
        /* Few runs of bytes are messages by chance, and the first string is always empty. */
        signs += holds_message ? field.bytes.length > 0
                               : field.number == PROFILE_STRING && !field.bytes.length;
    }
    return signs && (at.has_overrun || !at.rest.length) && !fk_is_all(head, is_textual);
}

bool fk_pprof_take_field(const pprof_file *file, fk_text *message, pprof_field *field)
{
    fk_cursor at = {*message};
    if (!message->length || fk_has_failed(file->reader))
        return false;
    if (take_field(&at, field)) {
        *message = at.rest;
        return true;
    }
    PPROF_FAIL(file, *message, "%s",
               at.has_overrun ? "a field runs past its end, so the file is cut short or damaged"
                              : "this is not a field of a pprof profile");
    return false;
}

pprof_record fk_pprof_record(const pprof_file *file, fk_text message)
{
    pprof_record record = {message};
    for (pprof_field field; fk_pprof_take_field(file, &message, &field);)
        if (field.number < PPROF_FIELD_COUNT)
            record.of[field.number] = field.value;
    return record;
}

fk_text fk_pprof_string(const pprof_file *file, const pprof_record *record, size_t field)
{
    if (record->of[field] < file->strings.count)
        return file->strings.items[record->of[field]];
    PPROF_FAIL(file, record->message,
               "string %" PRIu64 " is wanted, but there are %zu; the file may be cut short",
               record->of[field], file->strings.count);
    return FK_TEXT("");
}

pprof_record fk_pprof_entry(const pprof_file *file, const pprof_table *table, const char *what,
                            const pprof_record *record, size_t field)
{
    size_t number = fk_find_id(&table->ids, record->of[field]);
    if (number != FK_NOWHERE)
        return fk_pprof_record(file, table->messages.items[number]);
    PPROF_FAIL(file, record->message, "there is no %s %" PRIu64 "; the file may be cut short", what,
               record->of[field]);
    return (pprof_record){record->message};
}

static void add_entry(pprof_file *file, pprof_table *table, const char *what, fk_text message)
{
    uint64_t id = fk_pprof_record(file, message).of[PPROF_ID];
    if (fk_add_id(&table->ids, id))
        FK_PUSH(table->messages, message);
    else
        PPROF_FAIL(file, message, "two %ss have the id %" PRIu64, what, id);
}

/* Strings come last in Go's files, so one that is missing, though unused, is the sign of a cut. */
static void check_strings(const pprof_file *file, const pprof_table *table, size_t first,
                          size_t last)
{
    for (size_t i = 0; i < table->messages.count; i++) {
        pprof_record entry = fk_pprof_record(file, table->messages.items[i]);
        for (size_t field = first; field <= last; field++)
            fk_pprof_string(file, &entry, field);
    }
}

void fk_pprof_open(pprof_file *file, fk_reader *reader, fk_text bytes)
{
    *file = (pprof_file){.reader = reader, .profile.message = bytes};
    for (pprof_field field; fk_pprof_take_field(file, &bytes, &field);) {
        if (!fits_profile(&field))
            PPROF_FAIL(file, field.bytes, "this is not a field of a pprof profile");
        else if (field.number == PROFILE_SAMPLE_TYPE)
            FK_PUSH(file->sample_types, field.bytes);
        else if (field.number == PROFILE_STRING)
            FK_PUSH(file->strings, field.bytes);
        else if (field.number == PROFILE_MAPPING)
            add_entry(file, &file->mappings, "mapping", field.bytes);
        else if (field.number == PROFILE_LOCATION)
            add_entry(file, &file->locations, "location", field.bytes);
        else if (field.number == PROFILE_FUNCTION)
            add_entry(file, &file->functions, "function", field.bytes);
        else if (field.number == PROFILE_DIAGNOSTIC)
            FK_PUSH(file->diagnostics, field.bytes);
        else if (field.number == PROFILE_COUNTER)
            FK_PUSH(file->counters, field.bytes);
        else if (field.number < PPROF_FIELD_COUNT)
            file->profile.of[field.number] = field.value;
    }
    if (!file->strings.count)
        PPROF_FAIL(file, bytes, "there is no table of strings; the file may be cut short");
    else if (file->strings.items[0].length)
        PPROF_FAIL(file, file->strings.items[0], "the first string is not empty, as it must be");
    check_strings(file, &file->mappings, MAPPING_FILE, MAPPING_BUILD_ID);
    check_strings(file, &file->functions, FUNCTION_NAME, FUNCTION_FILE);
}

static void free_table(pprof_table *table)
{
    fk_ids_free(&table->ids);
    free(table->messages.items);
}

void fk_pprof_close(pprof_file *file)
{
    free(file->sample_types.items);
    free(file->strings.items);
    free(file->diagnostics.items);
    free(file->counters.items);
    free_table(&file->mappings);
    free_table(&file->locations);
    free_table(&file->functions);
}
