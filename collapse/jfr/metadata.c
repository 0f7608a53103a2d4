/* A chunk's metadata: a table of strings, and then a tree of elements, much as in XML.
 *
 *     <root><metadata><class name id><field name class constantPool dimension><annotation value>
 */
#include "collapse/jfr/metadata.h"

#include "collapse/jfr/values.h"
#include "profile/sample_type.h"

static const struct {
    const char *name;
    jfr_role role;
} roles[] = {
    {"startTime", JFR_START_TIME},
    {"duration", JFR_DURATION},
    {"eventThread", JFR_THREAD},
    {"sampledThread", JFR_THREAD},
    {"stackTrace", JFR_STACK},
    {"state", JFR_STATE},
    {"objectClass", JFR_CLASS},
    {"monitorClass", JFR_CLASS},
    {"parkedClass", JFR_CLASS},
    {"object", JFR_OBJECT},
    {"samplingPeriod", JFR_PERIOD},
    {"samples", JFR_SAMPLES},
    {"lostSamples", JFR_SAMPLES},
    {"weight", JFR_WEIGHT},
    {"tlabSize", JFR_TLAB_SIZE},
    {"allocationSize", JFR_SIZE},
    {"size", JFR_SIZE},
    {"heapUsed", JFR_SIZE},
    {"address", JFR_ADDRESS},
    {"name", JFR_NAME},
    {"javaName", JFR_NAME},
    {"type", JFR_TYPE},
    {"package", JFR_PACKAGE},
    {"module", JFR_MODULE},
    {"osName", JFR_OS_NAME},
    {"osThreadId", JFR_OS_ID},
    {"javaThreadId", JFR_JAVA_ID},
    {"truncated", JFR_TRUNCATED},
    {"frames", JFR_FRAMES},
    {"method", JFR_METHOD},
    {"lineNumber", JFR_LINE},
    {"descriptor", JFR_DESCRIPTOR},
    {"value", JFR_VALUE},
    {"id", JFR_ID},
    {"thread", JFR_SUBJECT},
    {"allocated", JFR_ALLOCATED},
};

static const struct {
    const char *name;
    jfr_encoding encoding;
} primitives[] = {
    {"long", JFR_VARINT}, {"int", JFR_VARINT},    {"short", JFR_VARINT},
    {"char", JFR_VARINT}, {"byte", JFR_BYTE},     {"boolean", JFR_BYTE},
    {"float", JFR_FLOAT}, {"double", JFR_DOUBLE}, {"java.lang.String", JFR_STRING},
};

enum { CLASS_LEVEL = 2, FIELD_LEVEL, ANNOTATION_LEVEL, MAX_LEVEL = 16 };

/* A real type has a few dozen. Each use of a constant walks through them. */
enum { MAX_FIELDS = 1000 };

typedef struct element {
    fk_text tag, name, value;
    uint64_t id, class_id;
    bool is_constant, is_array;
} element;

typedef struct metadata {
    jfr_chunk *chunk;
    fk_cursor at;
    FK_ARRAY(fk_text) strings;
    bool is_in_class, is_in_field;
} metadata;

jfr_type *fk_jfr_type(const jfr_chunk *chunk, uint64_t id)
{
    size_t number = fk_find_id(&chunk->type_ids, id);
    return number == FK_NOWHERE ? NULL : &chunk->types.items[number];
}

jfr_type *fk_jfr_type_named(const jfr_chunk *chunk, const char *name)
{
    for (size_t i = 0; i < chunk->types.count; i++)
        if (fk_is(chunk->types.items[i].name, name))
            return &chunk->types.items[i];
    return NULL;
}

static fk_text take_text(metadata *self)
{
    uint64_t index = fk_jfr_take_varint(&self->at);
    self->at.has_overrun |= index >= self->strings.count;
    return self->at.has_overrun ? FK_TEXT("") : self->strings.items[index];
}

static element take_element(metadata *self)
{
    element found = {take_text(self), FK_TEXT(""), FK_TEXT("")};
    for (uint64_t count = fk_jfr_take_varint(&self->at); count && !self->at.has_overrun; count--) {
        fk_text key = take_text(self), value = take_text(self);
        if (fk_is(key, "name"))
            found.name = value;
        else if (fk_is(key, "value"))
            found.value = value;
        else if (fk_is(key, "id") || fk_is(key, "class"))
            fk_parse_decimal(fk_head(value, 20), fk_is(key, "id") ? &found.id : &found.class_id);
        found.is_constant |= fk_is(key, "constantPool") && fk_is(value, "true");
        found.is_array |= fk_is(key, "dimension") && !fk_is(value, "0");
    }
    return found;
}

static bool add_type(jfr_chunk *chunk, const element *class)
{
    jfr_type type = {class->name, class->id};
    for (size_t i = 0; i < FK_COUNT_OF(primitives); i++)
        if (fk_is(class->name, primitives[i].name))
            type.encoding = primitives[i].encoding;
    bool is_new = fk_add_id(&chunk->type_ids, class->id);
    if (is_new)
        FK_PUSH(chunk->types, type);
    return is_new;
}

static void add_field(jfr_type *type, const element *found)
{
    jfr_field field = {
        .type_id = found->class_id, .is_array = found->is_array, .is_constant = found->is_constant};
    for (size_t i = 0; i < FK_COUNT_OF(roles); i++)
        if (fk_is(found->name, roles[i].name))
            field.role = roles[i].role;
    FK_PUSH(type->fields, field);
}

static void note_unit(jfr_field *field, fk_text unit)
{
    uint64_t factor = fk_to_base_unit(&unit);
    if (fk_is(unit, "nanoseconds"))
        field->nanoseconds = factor;
}

static void note_element(metadata *self, const element *found, size_t level)
{
    jfr_chunk *chunk = self->chunk;
    if (level <= CLASS_LEVEL)
        self->is_in_class =
            level == CLASS_LEVEL && fk_is(found->tag, "class") && add_type(chunk, found);
    if (level <= FIELD_LEVEL)
        self->is_in_field = level == FIELD_LEVEL && self->is_in_class && fk_is(found->tag, "field");
    if (self->is_in_field && level == FIELD_LEVEL)
        add_field(&FK_LAST(chunk->types), found);
    else if (self->is_in_field && level == ANNOTATION_LEVEL)
        note_unit(&FK_LAST(FK_LAST(chunk->types).fields), found->value);
}

static void take_elements(metadata *self)
{
    uint64_t remaining[MAX_LEVEL + 1] = {1};
    for (size_t level = 0; !self->at.has_overrun && (level || remaining[0]);) {
        if (!remaining[level]) {
            level--;
            continue;
        }
        remaining[level]--;
        element found = take_element(self);
        note_element(self, &found, level);
        remaining[++level] = fk_jfr_take_varint(&self->at);
        self->at.has_overrun |= level == MAX_LEVEL;
    }
}

/* Points each field at its type. False if there is no such type. */
static bool link_fields(const jfr_chunk *chunk, jfr_type *type)
{
    type->is_all_varints = type->fields.count > 0;
    for (size_t i = 0; i < type->fields.count; i++) {
        jfr_field *field = &type->fields.items[i];
        if (i == MAX_FIELDS || !(field->type = fk_jfr_type(chunk, field->type_id)))
            return false;
        field->encoding = field->is_constant ? JFR_VARINT : field->type->encoding;
        type->is_all_varints &= field->encoding == JFR_VARINT && !field->is_array;
    }
    return true;
}

void fk_jfr_read_metadata(jfr_chunk *chunk, fk_text event)
{
    metadata self = {chunk, {event}};
    for (int unused = 0; unused < 3; unused++) /* its time, duration and id */
        fk_jfr_take_varint(&self.at);
    for (uint64_t count = fk_jfr_take_varint(&self.at); count && !self.at.has_overrun; count--) {
        fk_buffer *text = fk_cleared(&chunk->reader->scratch);
        fk_jfr_take_string(&self.at, text);
        FK_PUSH(self.strings, fk_arena_copy(&chunk->texts, fk_buffer_text(text)));
    }
    take_elements(&self);
    free(self.strings.items);

    if (self.at.has_overrun)
        JFR_FAIL(chunk, self.at.rest.data, "its metadata cannot be read");
    for (size_t i = 0; i < chunk->types.count; i++)
        if (!link_fields(chunk, &chunk->types.items[i]))
            JFR_FAIL(chunk, event.data, "a type has a field of no type, or over 1,000 fields");
}
