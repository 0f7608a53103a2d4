#include "core/buffer.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void fk_buffer_free(fk_buffer *buffer)
{
    free(buffer->data);
    *buffer = (fk_buffer){0};
}

void fk_buffer_skip(fk_buffer *buffer, size_t count)
{
    buffer->length -= count;
    if (buffer->data)
        memmove(buffer->data, buffer->data + count, buffer->length);
}

const char *fk_buffer_string(fk_buffer *buffer)
{
    *fk_buffer_room(buffer, 1) = '\0';
    return buffer->data;
}

void fk_put_spaces(fk_buffer *buffer, size_t count)
{
    memset(fk_buffer_room(buffer, count), ' ', count);
    buffer->length += count;
}

void fk_put_padded(fk_buffer *buffer, uint64_t value, size_t width)
{
    size_t digits = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        digits++;
    digits = FK_MAX(digits, width);
    char *start = fk_buffer_room(buffer, digits);
    for (size_t i = digits; i-- > 0; value /= 10)
        start[i] = (char)('0' + value % 10);
    buffer->length += digits;
}

double fk_round_product(double value, double scale)
{
    double product = value * scale, rounded = nearbyint(product);
    if (fabs(product - rounded) != 0.5)
        return rounded;
    double error = fma(value, scale, -product);
    return error == 0 ? rounded : product + copysign(0.5, error);
}

void fk_put_fixed(fk_buffer *buffer, double value, unsigned decimals)
{
    static const unsigned scales[] = {1, 10, 100, 1000};
    unsigned scale = scales[decimals];
    if (value < 0)
        fk_put_byte(buffer, '-');
    double rounded = fk_round_product(fabs(value), scale);
    if (!(rounded < 0x1p63)) {
        fk_put_format(buffer, "%.0f", fabs(value)); /* no point, so no locale */
        return;
    }
    fk_put_unsigned(buffer, (uint64_t)rounded / scale);
    if (decimals) {
        fk_put_byte(buffer, '.');
        fk_put_padded(buffer, (uint64_t)rounded % scale, decimals);
    }
}

void fk_put_short(fk_buffer *buffer, double value, unsigned decimals)
{
    size_t start = buffer->length;
    fk_put_fixed(buffer, value, decimals);
    fk_text number = fk_tail(fk_buffer_text(buffer), start);
    if (!fk_has_byte(number, '.'))
        return;
    while (fk_drop_suffix(&number, "0")) {
    }
    fk_drop_suffix(&number, ".");
    buffer->length = start + number.length;
}

void fk_put_format(fk_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length <= 0)
        return;

    size_t size = (size_t)length + 1;
    va_start(arguments, format);
    vsnprintf(fk_buffer_room(buffer, size), size, format, arguments);
    va_end(arguments);
    buffer->length += (size_t)length;
}
