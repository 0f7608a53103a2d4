#include "render/export/pprof/stream.h"

enum { CHUNK = 64 << 10 };

void fk_put_varint(fk_buffer *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        fk_put_byte(out, (char)(value | 0x80));
    fk_put_byte(out, (char)value);
}

static void put_key(fk_buffer *out, unsigned field, unsigned type)
{
    fk_put_varint(out, (field < PPROF_OURS ? field : field - PPROF_OURS + PPROF_OURS_IN_FILE) << 3 |
                           type);
}

void fk_pprof_put_number(fk_buffer *out, unsigned field, uint64_t value)
{
    if (!value)
        return;
    put_key(out, field, PPROF_VARINT);
    fk_put_varint(out, value);
}

static void put_bytes(fk_buffer *out, unsigned field, fk_text bytes)
{
    put_key(out, field, PPROF_LENGTH);
    fk_put_varint(out, bytes.length);
    fk_put(out, bytes);
}

void fk_pprof_put_message(fk_buffer *out, unsigned field, fk_buffer *message)
{
    put_bytes(out, field, fk_buffer_text(message));
    message->length = 0;
}

static fk_name string_number(pprof_stream *self, fk_text text)
{
    size_t count = fk_names_count(&self->strings);
    fk_name number = fk_intern(&self->strings, text);
    if (number == count)
        put_bytes(&self->fields, PROFILE_STRING, text);
    return number;
}

void fk_pprof_put_string(pprof_stream *self, fk_buffer *out, unsigned field, fk_text text)
{
    if (text.length)
        fk_pprof_put_number(out, field, string_number(self, text));
}

void fk_pprof_start(pprof_stream *self, fk_output *output)
{
    enum { LEVEL = 4, GZIP_WRAPPER = 16, MEMORY_LEVEL = 8 };
    *self = (pprof_stream){.output = output};
    if (deflateInit2(&self->gzip, LEVEL, Z_DEFLATED, MAX_WBITS + GZIP_WRAPPER, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        fk_out_of_memory();
    string_number(self, FK_TEXT("")); /* which must be the first */
}

static void compress_fields(pprof_stream *self, int flush)
{
    fk_buffer *out = &self->output->buffer;
    self->gzip.next_in = (const Bytef *)self->fields.data;
    self->gzip.avail_in = (uInt)self->fields.length;
    do {
        self->gzip.next_out = (Bytef *)fk_buffer_room(out, CHUNK);
        self->gzip.avail_out = CHUNK;
        deflate(&self->gzip, flush);
        out->length += CHUNK - self->gzip.avail_out;
        fk_output_pace(self->output);
    } while (!self->gzip.avail_out);
    self->fields.length = 0;
}

void fk_pprof_pace(pprof_stream *self)
{
    if (self->fields.length >= CHUNK)
        compress_fields(self, Z_NO_FLUSH);
}

void fk_pprof_finish(pprof_stream *self)
{
    compress_fields(self, Z_FINISH);
    deflateEnd(&self->gzip);
    fk_buffer_free(&self->fields);
    fk_names_free(&self->strings);
}
