#include "core/log.h"

#include <stdarg.h>
#include <string.h>

void fk_set_error(fk_log *log, const char *format, ...)
{
    /* Not in place: the arguments may include the previous error. */
    char message[sizeof log->error];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(log->error, message, strlen(message) + 1);
}

void fk_warn(fk_log *log, const char *format, ...)
{
    char message[sizeof log->error];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (log->warn)
        log->warn(log->context, message);
}
