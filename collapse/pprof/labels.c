#include "collapse/pprof/labels.h"

#include <inttypes.h>

void fk_pprof_clear_labels(pprof_labels *self)
{
    for (size_t i = 0; i < THREAD_FIELD_COUNT; i++)
        self->thread[i].length = 0;
    self->chosen.length = self->tags.length = self->root.length = 0;
    self->time = FK_NO_TIME;
}

/* Returns whether the thread now stands for the label, so that it need not be a tag as well. */
static bool take_thread_label(pprof_labels *self, fk_tag tag)
{
    static const struct {
        const char *key;
        size_t field;
    } keys[] = {{PPROF_THREAD_ID, THREAD_ID},   {PPROF_THREAD_NAME, THREAD_NAME},
                {PPROF_PROCESS_ID, PROCESS_ID}, {PPROF_PROCESS_NAME, PROCESS_NAME},
                {"thread id", THREAD_ID},       {"thread name", THREAD_NAME},
                {"thread", THREAD_NAME}};
    for (size_t i = 0; i < FK_COUNT_OF(keys); i++) {
        fk_buffer *field = &self->thread[keys[i].field];
        if (fk_is(tag.key, keys[i].key) && !(field->length && fk_is(tag.key, "thread"))) {
            fk_put(fk_cleared(field), tag.value);
            return i < THREAD_FIELD_COUNT;
        }
    }
    return false;
}

static void take_chosen(pprof_labels *self, fk_tag tag)
{
    FK_TABLE_ENTRY(&self->keys, tag.key, char);
    if (!fk_is(tag.key, self->chosen_key))
        return;
    fk_put_string(&self->chosen,
                  self->chosen.length ? "," : ""); /* a key may have several values */
    fk_put(&self->chosen, tag.value);
}

void fk_pprof_take_label(pprof_labels *self, fk_text message)
{
    const pprof_file *file = self->file;
    pprof_record label = fk_pprof_record(file, message);
    fk_tag tag = {fk_pprof_string(file, &label, LABEL_KEY),
                  fk_pprof_string(file, &label, LABEL_STRING),
                  fk_pprof_string(file, &label, LABEL_UNIT)};
    int64_t number = (int64_t)label.of[LABEL_NUMBER];
    if (fk_is(tag.key, PPROF_TIME)) {
        self->time = number;
        return;
    }
    if (fk_is(tag.key, PPROF_ROOT)) {
        const fk_builder *builder = &file->reader->stacks;
        if (!builder->request->by_thread || builder->profile->has_thread_roots)
            self->root = tag.value;
        return;
    }
    tag.is_number = !label.of[LABEL_STRING] && (number || tag.unit.length);
    if (tag.is_number) {
        fk_put_format(fk_cleared(&self->number), "%" PRId64, number);
        tag.value = fk_buffer_text(&self->number);
    }
    if (self->chosen_key)
        take_chosen(self, tag);
    if (!take_thread_label(self, tag) && fk_wants_detail(&file->reader->stacks, FK_DETAIL_ALL))
        fk_put_tag(&self->tags, tag);
}

const fk_thread *fk_pprof_thread(const pprof_labels *self)
{
    const fk_buffer *fields = self->thread;
    fk_thread like = {.id = fk_buffer_text(&fields[THREAD_ID]),
                      .name = fk_buffer_text(&fields[THREAD_NAME]),
                      .process_id = fk_buffer_text(&fields[PROCESS_ID]),
                      .process_name = fk_buffer_text(&fields[PROCESS_NAME])};
    return like.id.length || like.name.length || like.process_id.length || like.process_name.length
               ? fk_find_thread(&self->file->reader->stacks, like)
               : NULL;
}

void fk_pprof_push_labels(const pprof_labels *self)
{
    fk_builder *builder = &self->file->reader->stacks;
    fk_text chosen = self->chosen.length ? fk_buffer_text(&self->chosen) : FK_TEXT("[none]");
    if (self->root.length)
        fk_push_name(builder, fk_label_frame(builder, self->root, FK_THREAD_LABEL));
    if (self->chosen_key)
        fk_push_name(builder, fk_label_frame(builder, chosen, FK_OTHER_LABEL));
}

static void refuse_chosen_key(pprof_labels *self)
{
    fk_buffer *keys = fk_cleared(&self->number);
    fk_table_sort(&self->keys);
    FK_EACH(char, key, &self->keys) {
        fk_put_string(keys, keys->length ? ", " : "");
        fk_put_printable(keys, fk_table_key(key));
    }
    fk_reader_fail(self->file->reader, "no sample has the label \"%s\"; it has %s",
                   self->chosen_key, keys->length ? fk_buffer_string(keys) : "no labels");
}

void fk_pprof_finish_labels(pprof_labels *self)
{
    if (self->chosen_key && !fk_table_find(&self->keys, fk_text_of(self->chosen_key)))
        refuse_chosen_key(self);
    fk_table_free(&self->keys);
    for (size_t i = 0; i < THREAD_FIELD_COUNT; i++)
        fk_buffer_free(&self->thread[i]);
    fk_buffer_free(&self->chosen);
    fk_buffer_free(&self->tags);
    fk_buffer_free(&self->number);
}
