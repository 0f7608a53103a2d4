#include "collapse/jfr/stacks.h"

#include "names/mark.h"

static const struct {
    const char *description;
    jfr_tier tier;
} frame_types[] = {
    {"Interpreted", JFR_INTERPRETED}, {"Inlined", JFR_INLINED}, {"C1 compiled", JFR_C1_COMPILED},
    {"Native", JFR_JAVA_NATIVE},      {"C++", JFR_C},           {"Kernel", JFR_KERNEL},
};

static fk_text text_of(jfr_stacks *self, jfr_value value)
{
    fk_jfr_put_text(fk_cleared(&self->part), self->chunk, value);
    return fk_buffer_text(&self->part);
}

void fk_jfr_stacks_start(jfr_stacks *self)
{
    jfr_field field = {fk_jfr_type_named(self->chunk, "jdk.types.FrameType"), .is_constant = true};
    bool has_kernel = false;
    self->memos = fk_alloc_zeroed(1 << JFR_MEMO_BITS, sizeof *self->memos);
    for (size_t id = 0; field.type && id < JFR_MAX_FRAME_TYPES; id++) {
        fk_text description = text_of(self, (jfr_value){&field, .number = id});
        for (size_t i = 0; i < FK_COUNT_OF(frame_types); i++)
            if (fk_is(description, frame_types[i].description))
                self->tiers[id] = frame_types[i].tier;
        has_kernel |= self->tiers[id] == JFR_KERNEL;
    }
    /* Only async-profiler knows of kernel frames, and by "Native" it means C. */
    for (size_t id = 0; has_kernel && id < JFR_MAX_FRAME_TYPES; id++)
        if (self->tiers[id] == JFR_JAVA_NATIVE)
            self->tiers[id] = JFR_C;
}

void fk_jfr_stacks_free(jfr_stacks *self)
{
    free(self->memos);
    free(self->pushed_tiers.items);
    fk_buffer_free(&self->name);
    fk_buffer_free(&self->part);
    fk_buffer_free(&self->file);
    fk_buffer_free(&self->signature);
}

static void put_dotted(fk_buffer *out, fk_text class)
{
    for (size_t i = 0; i < class.length; i++)
        fk_put_byte(out, (char)(class.data[i] == '/' ? '.' : class.data[i]));
}

/* The module of a Java class. async-profiler gives the library of C code as its class. */
static fk_text module_of(jfr_stacks *self, const jfr_record *class, bool is_java)
{
    jfr_record holder = *class;
    if (is_java) {
        jfr_record package = fk_jfr_fields(self->chunk, class->of[JFR_PACKAGE]);
        holder = fk_jfr_fields(self->chunk, package.of[JFR_MODULE]);
    }
    return text_of(self, holder.of[JFR_NAME]);
}

/* A recording names no source files, but a class is nearly always in the one that is named after
 * its outermost class. A lambda's hidden class has none. */
static fk_text file_of(jfr_stacks *self, fk_text class)
{
    fk_buffer *file = fk_cleared(&self->file);
    if (class.length && !fk_contains(class, "$$Lambda")) {
        fk_put(file, fk_head(class, fk_find_byte(class, '$')));
        fk_put_string(file, ".java");
    }
    return fk_buffer_text(file);
}

static fk_name method_frame(jfr_stacks *self, jfr_value reference, jfr_tier tier)
{
    jfr_record method = fk_jfr_fields(self->chunk, reference);
    jfr_record class = fk_jfr_fields(self->chunk, method.of[JFR_TYPE]);
    fk_buffer *name = fk_cleared(&self->name);
    if (tier < JFR_C)
        fk_put(name, text_of(self, class.of[JFR_NAME]));
    size_t class_length = name->length;

    fk_text own = text_of(self, method.of[JFR_NAME]);
    while (fk_drop_mark(&own)) { /* async-profiler may have marked a kernel frame already */
    }
    if (class_length && own.length)
        fk_put_byte(name, '.');
    fk_put(name, own);

    fk_location at = {{fk_buffer_text(name)},
                      .kinds = tier == JFR_KERNEL       ? FK_KERNEL
                               : tier < JFR_JAVA_NATIVE ? FK_JIT
                                                        : 0};
    if (class_length && fk_wants_detail(self->builder, FK_DETAIL_ALL)) {
        fk_put(fk_cleared(&self->signature), at.function.name);
        fk_put(&self->signature, text_of(self, method.of[JFR_DESCRIPTOR]));
        at.function.linker_name = fk_buffer_text(&self->signature);
    }
    if (fk_wants_detail(self->builder, FK_DETAIL_FILES))
        at.function.file = file_of(self, fk_head(at.function.name, class_length));
    if (fk_wants_detail(self->builder, FK_DETAIL_MODULES))
        at.module = module_of(self, &class, tier < JFR_C);
    self->builder->naming.is_java = class_length > 0;
    return fk_location_frame(self->builder, &at);
}

static bool is_stack(const jfr_constant *constant)
{
    return constant->kind == JFR_MEANS_STACK || constant->kind == JFR_MEANS_BROKEN_STACK;
}

/* Gives false if the method is missing. */
static inline bool push_frame(jfr_stacks *self, const jfr_record *fields)
{
    jfr_value method = fields->of[JFR_METHOD];
    uint64_t frame_type = fields->of[JFR_TYPE].number, line = fields->of[JFR_LINE].number;
    jfr_tier tier = frame_type < JFR_MAX_FRAME_TYPES ? self->tiers[frame_type] : JFR_COMPILED;
    jfr_constant *known = fk_jfr_constant(method);
    if (known && is_stack(known)) /* in a damaged file; its meaning must stay a node */
        known = NULL;

    /* The tiers up to C1 share their spelling. */
    jfr_meaning spelling = JFR_MEANS_METHOD + FK_MAX(tier, JFR_C1_COMPILED);
    if (known && known->kind != spelling)
        *known = (jfr_constant){known->start, method_frame(self, method, tier), spelling};
    fk_name frame = known ? known->meaning : method_frame(self, method, tier);

    /* An unknown line is 0 or -1. */
    fk_profile *profile = self->builder->profile;
    if (fk_wants_detail(self->builder, FK_DETAIL_LINES) && line <= INT32_MAX &&
        fk_has_locations(profile))
        frame = fk_locations_at_line(&profile->locations, frame, (uint32_t)line);
    fk_push_name(self->builder, frame);
    if (self->chunk->reader->compat)
        FK_PUSH(self->pushed_tiers, (uint8_t)tier);
    return known != NULL;
}

/* Every writer's frames are four varints: the method, a line, a bytecode index and the type. */
static bool has_usual_fields(const jfr_type *frame)
{
    return frame->is_all_varints && frame->fields.count == 4 &&
           frame->fields.items[0].role == JFR_METHOD && frame->fields.items[3].role == JFR_TYPE;
}

/* A key for the bytes of a frame's method and type, or 0 if they are too many. The ends are those
 * of the last varint that goes with the method, and of the type. */
static inline uint64_t key_of(const char *block, size_t start, size_t first_end, size_t last_end)
{
    size_t length = first_end + 1 - start;
    if (length > 7 || block[last_end - 1] & 0x80)
        return 0;
    return fk_jfr_word(block + start) << (64 - 8 * length) | (unsigned char)block[last_end] | 0x80;
}

/* Two places, so that two frames that are met all the time do not keep evicting each other. */
static inline jfr_memo *memos_for(const jfr_stacks *self, uint64_t key)
{
    return &self->memos[fk_hash_id(key) >> (32 - JFR_MEMO_BITS) & ~1U];
}

/* Pushes such frames for as long as it has met their method and type before, and gives how many.
 * `*missed` becomes the key of the one that stopped it, or 0. */
static size_t push_known_frames(jfr_stacks *self, fk_cursor *at, size_t count, uint64_t *missed)
{
    fk_frames *frames = &self->builder->frames;
    count = FK_MIN(count, FK_MAX_DEPTH - frames->count);
    FK_RESERVE(*frames, frames->count + count);
    fk_name *next = frames->items + frames->count, *first = next, *end = next + count;
    bool has_lines = fk_wants_detail(self->builder, FK_DETAIL_LINES);
    *missed = 0;
    for (size_t start = 1; start && next < end && !*missed; at->rest = fk_tail(at->rest, start)) {
        uint64_t ends = fk_jfr_varint_ends(at->rest);
        for (start = 0; next < end;) {
            uint64_t fourth = ends & (ends - 1);
            fourth &= fourth - 1;
            if (!(fourth &= fourth - 1))
                break;
            size_t last = (size_t)__builtin_ctzll(fourth);
            uint64_t key = key_of(at->rest.data, start,
                                  (size_t)__builtin_ctzll(ends & (ends - has_lines)), last);
            const jfr_memo *memo = memos_for(self, key);
            memo += memo->key != key;
            if (memo->key != key || !key) {
                *missed = key;
                break;
            }
            *next++ = memo->name;
            start = last + 1;
            ends = fourth & (fourth - 1);
        }
    }
    frames->count += (size_t)(next - first);
    return (size_t)(next - first);
}

static void remember_frame(jfr_stacks *self, uint64_t key)
{
    jfr_memo *memos = memos_for(self, key);
    memos[1] = memos[0];
    memos[0] = (jfr_memo){key, FK_LAST(self->builder->frames)};
}

/* Gives false if a method is missing. */
static bool push_frames(jfr_stacks *self, const jfr_type *type, fk_cursor at)
{
    bool is_whole = true, may_recall = has_usual_fields(type) && !self->chunk->reader->compat;
    jfr_record *frame = &self->frame;
    frame->of[JFR_METHOD] = frame->of[JFR_TYPE] = frame->of[JFR_LINE] = (jfr_value){0};
    for (uint64_t count = fk_jfr_take_varint(&at); count && !self->builder->failure; count--) {
        uint64_t missed = 0;
        if (may_recall && !(count -= push_known_frames(self, &at, count, &missed)))
            break;
        fk_jfr_take_value(&at, type, frame);
        bool is_known = push_frame(self, frame);
        if (missed && is_known && !self->builder->failure)
            remember_frame(self, missed);
        is_whole &= is_known;
    }
    return is_whole;
}

bool fk_jfr_push_stack(jfr_stacks *self, const jfr_counted *event)
{
    jfr_record stack; /* clearing all of it would take as long as several frames do */
    stack.of[JFR_FRAMES] = stack.of[JFR_TRUNCATED] = (jfr_value){0};
    if (event->stack) {
        fk_cursor at = fk_jfr_cursor(self->chunk, event->stack->start);
        fk_jfr_take_value(&at, event->trace.field->type, &stack);
    }
    jfr_value frames = stack.of[JFR_FRAMES];
    self->pushed_tiers.count = 0;
    if (!frames.field || !frames.field->is_array || frames.field->encoding != JFR_STRUCTURE)
        return true;
    bool is_whole = push_frames(self, frames.field->type, fk_jfr_cursor(self->chunk, frames.start));
    if (stack.of[JFR_TRUNCATED].number && !self->chunk->reader->compat)
        fk_push_frame(self->builder, FK_TEXT("[truncated]"));
    return is_whole;
}

static void find_constants(jfr_counted *events, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        jfr_value later = events[FK_MIN(i + JFR_AHEAD, count - 1)].trace;
        if (later.field)
            fk_index_prefetch(&later.field->type->ids.index, fk_hash_id(later.number));
        events[i].stack = fk_jfr_constant(events[i].trace);
    }
}

/* The stack traces are decoded in the order of the file, which the processor's caches prefer. */
void fk_jfr_find_stacks(jfr_stacks *self, jfr_counted *events, size_t count)
{
    find_constants(events, count);
    FK_ARRAY(fk_keyed) order = {0};
    for (size_t i = 0; i < count; i++) {
        jfr_constant *stack = events[i].stack;
        __builtin_prefetch(events[FK_MIN(i + JFR_AHEAD, count - 1)].stack);
        if (stack && !is_stack(stack)) {
            *stack = (jfr_constant){stack->start, FK_ROOT, JFR_MEANS_STACK};
            FK_PUSH(order, (fk_keyed){(uint64_t)(stack->start - self->chunk->bytes.data), i});
        }
    }
    fk_sort_keyed(order.items, order.count);

    for (size_t i = 0; i < order.count && !self->builder->failure; i++) {
        const jfr_counted *event = &events[order.items[i].item];
        __builtin_prefetch(&events[order.items[FK_MIN(i + JFR_AHEAD, order.count - 1)].item]);
        if (!fk_jfr_push_stack(self, event))
            event->stack->kind = JFR_MEANS_BROKEN_STACK;
        if (!self->chunk->reader->compat)
            fk_batch_add(self->batch, &self->builder->frames, &event->stack->meaning);
        self->builder->frames.count = 0;
    }
    fk_batch_finish(self->batch);
    free(order.items);
}

/* "[[B" is byte[][], and "[Ljava/lang/String;" is java.lang.String[]. */
static void put_class(fk_buffer *out, fk_text descriptor)
{
    static const char *const primitives[] = {"Bbyte", "Cchar", "Ddouble", "Ffloat",
                                             "Iint",  "Jlong", "Sshort",  "Zboolean"};
    size_t dimensions = 0;
    while (fk_take_prefix(&descriptor, "["))
        dimensions++;
    if (dimensions && fk_take_prefix(&descriptor, "L"))
        fk_drop_suffix(&descriptor, ";");
    for (size_t i = 0; dimensions && descriptor.length == 1 && i < FK_COUNT_OF(primitives); i++)
        if (descriptor.data[0] == primitives[i][0])
            descriptor = fk_text_of(primitives[i] + 1);
    put_dotted(out, descriptor);
    while (dimensions--)
        fk_put_string(out, "[]");
}

fk_name fk_jfr_class_name(jfr_stacks *self, const jfr_record *event, unsigned mark)
{
    jfr_value class = event->of[JFR_OBJECT].field
                          ? fk_jfr_fields(self->chunk, event->of[JFR_OBJECT]).of[JFR_TYPE]
                          : event->of[JFR_CLASS];
    jfr_constant *known = fk_jfr_constant(class);
    if (!known || (known->kind == JFR_MEANS_CLASS && !mark))
        return known ? known->meaning : FK_NO_NAME;
    fk_buffer *name = fk_cleared(&self->name);
    put_class(name, text_of(self, fk_jfr_fields(self->chunk, class).of[JFR_NAME]));
    if (!name->length)
        return FK_NO_NAME;
    fk_put_mark(name, mark);
    *known = (jfr_constant){known->start, fk_text_frame(self->builder, fk_buffer_text(name)),
                            JFR_MEANS_CLASS};
    return known->meaning;
}

fk_name fk_jfr_method_name(jfr_stacks *self, const jfr_record *event)
{
    jfr_value method = event->of[JFR_METHOD];
    return fk_jfr_constant(method) ? method_frame(self, method, JFR_COMPILED) : FK_NO_NAME;
}

fk_text fk_jfr_leaf_name(jfr_stacks *self, const jfr_record *event)
{
    jfr_value frames = fk_jfr_fields(self->chunk, event->of[JFR_STACK]).of[JFR_FRAMES];
    jfr_record leaf = {0};
    if (frames.field && frames.field->is_array) {
        fk_cursor at = fk_jfr_cursor(self->chunk, frames.start);
        if (fk_jfr_take_varint(&at))
            fk_jfr_take_value(&at, frames.field->type, &leaf);
    }
    return text_of(self, fk_jfr_fields(self->chunk, leaf.of[JFR_METHOD]).of[JFR_NAME]);
}

static const fk_thread *find_thread(jfr_stacks *self, jfr_value thread)
{
    jfr_record fields = fk_jfr_fields(self->chunk, thread);
    /* A virtual thread has no id of the system's. */
    uint64_t number = fields.of[JFR_OS_ID].number;
    number = number ? number : fields.of[JFR_JAVA_ID].number;
    fk_buffer *id = fk_cleared(&self->name);
    fk_put_unsigned(id, number ? number : thread.number);
    fk_text name = text_of(self, fields.of[JFR_NAME]);
    return fk_find_thread(self->builder,
                          (fk_thread){fk_buffer_text(id),
                                      name.length ? name : text_of(self, fields.of[JFR_OS_NAME])});
}

const fk_thread *fk_jfr_thread(jfr_stacks *self, jfr_value thread)
{
    jfr_constant *known = fk_jfr_constant(thread);
    if (known && known->kind == JFR_MEANS_THREAD)
        return self->builder->profile->threads.list.items[known->meaning - 1];
    const fk_thread *found = find_thread(self, thread);
    if (known && found)
        *known = (jfr_constant){known->start, found->number, JFR_MEANS_THREAD};
    return found;
}
