#include "collapse/java/frames.h"

fk_location fk_java_location(fk_text frame)
{
    fk_location at = {{fk_take_until(&frame, '(')}};
    fk_text source = fk_take_until(&frame, ')');
    source = fk_take_until(&source, '('); /* a javacore may add "(Compiled Code)" */
    fk_text file = fk_base_name(fk_take_until(&source, ':'));
    if (fk_has_byte(file, ' ') && !fk_has_byte(file, '.'))
        return at; /* "Native Method", "Unknown Source" or "Bytecode PC:12" */
    at.function.file = file;
    uint64_t line;
    if (fk_parse_decimal(fk_take_while(&source, fk_is_digit), &line) && line <= UINT32_MAX)
        at.line = (uint32_t)line;
    return at;
}

/* Kotlin allows blanks in a method's name. */
bool fk_is_java_frame(fk_text frame)
{
    fk_text method = fk_take_until(&frame, '(');
    if (!method.length || fk_is_digit(method.data[0]) || fk_ends_with(method, " "))
        return false;
    fk_text word = fk_take_while(&method, fk_is_not_blank);
    return fk_has_byte(word, '.') && !fk_ends_with(word, ".") && fk_has_byte(frame, ')');
}

/* Javacores divide packages by slashes. The slash of a hidden class, as in "Main$$Lambda/0x01.run",
 * comes before a number. */
static fk_text take_packages(fk_text *method)
{
    fk_text type = fk_head(*method, fk_find_last_byte(*method, '.'));
    size_t end = 0;
    for (size_t i = 0; i + 1 < type.length; i++)
        if (type.data[i] == '.' || (type.data[i] == '/' && !fk_is_digit(type.data[i + 1])))
            end = i + 1;
    return fk_take(method, end);
}

static void spell(fk_buffer *out, const fk_naming *naming, const fk_location *at)
{
    fk_text method = at->function.name;
    for (fk_text rest = naming->shortens_packages ? take_packages(&method) : FK_TEXT("");
         rest.length;) {
        fk_text word = fk_take_while(&rest, fk_is_word_byte);
        fk_put(out, word.length ? fk_head(word, 1) : fk_take(&rest, 1));
    }
    fk_put(out, method);
}

static void spell_without_packages(fk_buffer *out, const fk_naming *naming, const fk_location *at)
{
    (void)naming;
    fk_text method = at->function.name;
    take_packages(&method);
    fk_put(out, method);
}

const fk_naming fk_java_naming = {spell},
                fk_java_naming_without_packages = {spell_without_packages};
