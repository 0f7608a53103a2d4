/* Decodes values by the types that the metadata describes. */
#include "collapse/jfr/values.h"

enum { NULL_STRING, EMPTY_STRING, CONSTANT_STRING, UTF8_STRING, CHAR_STRING, LATIN1_STRING };

/* Real types nest three deep. One that holds itself would never end. */
enum { MAX_NESTING = 16 };

static void overrun(fk_cursor *at)
{
    fk_take_bytes(at, UINT64_MAX);
}

static uint32_t join_surrogates(uint32_t high, uint32_t low)
{
    return 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
}

/* The JVM's own UTF-8 spells a character beyond U+FFFF as two surrogates, of three bytes each. */
static void put_modified_utf8(fk_buffer *out, fk_text text)
{
    for (size_t start; (start = fk_find_byte(text, '\xED')) != FK_NOWHERE;) {
        fk_put(out, fk_take(&text, start));
        const unsigned char *b = (const unsigned char *)text.data;
        bool is_pair = text.length >= 6 && b[1] >> 4 == 0xA && b[3] == 0xED && b[4] >> 4 == 0xB;
        fk_text bytes = fk_take(&text, is_pair ? 6 : 1);
        if (is_pair)
            fk_put_character(
                out, join_surrogates(b[1] * 64U | (b[2] & 0x3F), b[4] * 64U | (b[5] & 0x3F)));
        else
            fk_put(out, bytes);
    }
    fk_put(out, text);
}

/* Java's chars, each a varint. */
static void take_chars(fk_cursor *at, uint64_t count, fk_buffer *out)
{
    for (; count && !at->has_overrun; count--) {
        uint32_t c = (uint16_t)fk_jfr_take_varint(at);
        fk_cursor next = *at;
        uint32_t low = count > 1 && c >> 10 == 0x36 ? (uint16_t)fk_jfr_take_varint(&next) : 0;
        if (low >> 10 == 0x37) {
            c = join_surrogates(c, low);
            *at = next;
            count--;
        }
        if (out)
            fk_put_character(out, c >> 11 == 0x1B ? FK_REPLACEMENT_CHARACTER : c);
    }
}

void fk_jfr_take_string(fk_cursor *at, fk_buffer *out)
{
    uint8_t encoding = fk_take_u8(at);
    uint64_t length = encoding >= CONSTANT_STRING ? fk_jfr_take_varint(at) : 0;
    if (encoding == CHAR_STRING) {
        take_chars(at, length, out);
    } else if (encoding == UTF8_STRING || encoding == LATIN1_STRING) {
        fk_text bytes = fk_take_bytes(at, length);
        if (out && encoding == UTF8_STRING)
            put_modified_utf8(out, bytes);
        for (size_t i = 0; out && encoding == LATIN1_STRING && i < bytes.length; i++)
            fk_put_character(out, (unsigned char)bytes.data[i]);
    } else if (encoding > LATIN1_STRING) {
        overrun(at);
    }
}

// NOLINTBEGIN(misc-no-recursion): bounded by MAX_NESTING

static void take_fields(fk_cursor *at, const jfr_type *type, jfr_record *record, unsigned depth);

static uint64_t take_one(fk_cursor *at, jfr_encoding encoding, const jfr_type *type, unsigned depth)
{
    if (encoding == JFR_VARINT)
        return fk_jfr_take_varint(at);
    if (encoding == JFR_BYTE)
        return fk_take_u8(at);
    if (encoding == JFR_STRING)
        fk_jfr_take_string(at, NULL);
    else if (encoding != JFR_STRUCTURE)
        fk_take_bytes(at, encoding == JFR_FLOAT ? 4 : 8);
    else if (depth < MAX_NESTING && type->fields.count) /* so every value takes up a byte */
        take_fields(at, type, NULL, depth + 1);
    else
        overrun(at);
    return 0;
}

static void take_array(fk_cursor *at, const jfr_field *field, unsigned depth)
{
    uint64_t count = fk_jfr_take_varint(at);
    if (count > at->rest.length)
        overrun(at);
    else if (field->encoding == JFR_STRUCTURE && field->type->is_all_varints)
        fk_jfr_skip_varints(at, count * field->type->fields.count);
    else
        for (; count && !at->has_overrun; count--)
            take_one(at, field->encoding, field->type, depth);
}

static void take_fields(fk_cursor *at, const jfr_type *type, jfr_record *record, unsigned depth)
{
    for (size_t i = 0; i < type->fields.count && !at->has_overrun; i++) {
        const jfr_field *field = &type->fields.items[i];
        jfr_value value = {field, at->rest.data};
        if (!field->is_array)
            value.number = take_one(at, field->encoding, field->type, depth);
        else if (field->role != JFR_FRAMES || i + 1 < type->fields.count || !record)
            take_array(at, field, depth);
        if (record)
            record->of[field->role] = value;
    }
}

// NOLINTEND(misc-no-recursion)

void fk_jfr_take_value(fk_cursor *at, const jfr_type *type, jfr_record *record)
{
    if (type->encoding == JFR_STRUCTURE)
        take_fields(at, type, record, 0);
    else
        take_one(at, type->encoding, type, 0);
}

fk_cursor fk_jfr_cursor(const jfr_chunk *chunk, const char *start)
{
    return (fk_cursor){fk_tail(chunk->bytes, (size_t)(start - chunk->bytes.data))};
}

/* Where the data of `value` is, or NULL. */
static const char *data_of(jfr_value value)
{
    if (!value.field || value.field->is_array)
        return NULL;
    const jfr_constant *constant = fk_jfr_constant(value);
    return constant ? constant->start : value.field->is_constant ? NULL : value.start;
}

jfr_record fk_jfr_fields(const jfr_chunk *chunk, jfr_value value)
{
    jfr_record record = {0};
    const char *data = data_of(value);
    if (data) {
        fk_cursor at = fk_jfr_cursor(chunk, data);
        fk_jfr_take_value(&at, value.field->type, &record);
    }
    return record;
}

void fk_jfr_put_text(fk_buffer *out, const jfr_chunk *chunk, jfr_value value)
{
    jfr_field string_constant = {.is_constant = true};
    const char *data;
    for (unsigned hops = 0; hops < MAX_NESTING && (data = data_of(value)); hops++) {
        jfr_type *type = value.field->type;
        fk_cursor at = fk_jfr_cursor(chunk, data);
        if (type->encoding == JFR_STRING && data[0] != CONSTANT_STRING) {
            fk_jfr_take_string(&at, out);
            return;
        }
        if (type->encoding == JFR_STRING) {
            string_constant.type = type;
            fk_take_u8(&at);
            value = (jfr_value){&string_constant, data, fk_jfr_take_varint(&at)};
        } else if (type->encoding == JFR_STRUCTURE && type->fields.count == 1) {
            value = (jfr_value){type->fields.items, data, fk_jfr_take_varint(&at)};
        } else {
            return;
        }
    }
}
