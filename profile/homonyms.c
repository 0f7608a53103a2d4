#include "profile/homonyms.h"

#include "core/map.h"
#include "names/library.h"
#include "names/naming.h"
#include "profile/edit.h"

enum { MOST_PARTS = 64 };

/* How much of its place a frame's text shows. */
typedef struct shown {
    size_t parts; /* of the path */
    bool has_column;
} shown;

/* A frame's text, taken apart: NAME (PATH:LINE:COLUMN) */
typedef struct placed {
    fk_name frame;
    fk_function function;
    fk_text name, line;
    shown shown;
} placed;

typedef FK_ARRAY(placed) placed_list;

static bool drop_path(fk_text *text, fk_text file, size_t *parts)
{
    for (*parts = 1; *parts <= MOST_PARTS; ++*parts) {
        fk_text path = fk_last_parts(file, *parts), rest = *text;
        if (path.length > rest.length || !fk_equal(fk_tail(rest, rest.length - path.length), path))
            break;
        rest.length -= path.length;
        if (fk_drop_suffix(&rest, " (")) {
            *text = rest;
            return true;
        }
    }
    *parts = 0;
    return false;
}

static placed take_apart(fk_name frame, fk_function function)
{
    fk_text rest = function.name, line = FK_TEXT("");
    bool may_show = fk_drop_suffix(&rest, ")");
    for (size_t numbers = 0, parts; may_show && numbers <= 2; numbers++) {
        if (drop_path(&rest, function.file, &parts))
            return (placed){frame, function, rest, line, {parts, numbers == 2}};
        line = fk_drop_while(&rest, fk_is_digit);
        may_show = line.length && fk_drop_suffix(&rest, ":");
    }
    return (placed){frame, function, function.name, FK_TEXT("")};
}

static placed_list list_placed_frames(const fk_profile *profile)
{
    placed_list list = {0};
    for (fk_name frame = 0; frame < profile->locations.names.count; frame++) {
        fk_function function = fk_frame_location(profile, frame).function;
        placed one = function.file.length ? take_apart(frame, function) : (placed){0};
        if (one.shown.parts || fk_is_script(function.file))
            FK_PUSH(list, one);
    }
    return list;
}

/* What all frames with this name, line and base name of their file are to show. */
static shown *wanted_for(fk_map *wanted, const placed *one, fk_buffer *key)
{
    fk_put_format(fk_cleared(key), "%.*s\n%.*s\n%.*s", FK_SHOW(one->name), FK_SHOW(one->line),
                  FK_SHOW(fk_last_parts(one->function.file, 1)));
    return FK_MAP_ENTRY(wanted, fk_buffer_text(key), shown);
}

static void want(shown *wanted, shown more)
{
    wanted->parts = FK_MAX(wanted->parts, more.parts);
    wanted->has_column |= more.has_column;
}

static void put_wider(fk_buffer *out, const placed *one, shown wanted, fk_text old_text)
{
    fk_put(out, one->name);
    fk_put_string(out, " (");
    fk_put(out, fk_last_parts(one->function.file, wanted.parts));
    if (one->line.length)
        fk_put_format(out, ":%.*s", FK_SHOW(one->line));
    if (one->line.length && wanted.has_column)
        fk_put_format(out, ":%u", (unsigned)one->function.first_column);
    fk_put_byte(out, ')');
    fk_put(out, fk_tail(old_text, one->function.name.length)); /* its mark */
}

/* Frees `list` and `wanted`. */
static void widen(fk_profile *profile, placed_list list, fk_map *wanted)
{
    fk_name *names = fk_frame_names(profile);
    fk_buffer text = {0};
    for (size_t i = 0; fk_map_count(wanted) && i < list.count; i++) {
        const placed *one = &list.items[i];
        shown all = *wanted_for(wanted, one, &text);
        want(&all, one->shown);
        if (all.parts == one->shown.parts && all.has_column == one->shown.has_column)
            continue;
        put_wider(fk_cleared(&text), one, all, fk_frame_text(profile, one->frame));
        names[one->frame] = fk_intern(&profile->names, fk_fit_frame_text(&text));
    }
    fk_profile_rename_frames(profile, names);
    fk_buffer_free(&text);
    fk_map_free(wanted);
    free(list.items);
}

/* By text, and then by path from its end, so that the paths with most in common are neighbours. */
static int by_text_and_path(const void *first, const void *second)
{
    const fk_function *a = &((const placed *)first)->function,
                      *b = &((const placed *)second)->function;
    int order = a->name.data == b->name.data ? 0 : fk_compare(a->name, b->name);
    for (size_t i = a->file.length, n = b->file.length; !order && (i || n); i--, n--)
        order = i && n ? FK_COMPARE(a->file.data[i - 1], b->file.data[n - 1]) : FK_COMPARE(i, n);
    return order ? order : FK_COMPARE(a->first_column, b->first_column);
}

/* A relative path that runs out, or goes through "..", may be the other one after all. */
static shown needed_between(const placed *a, const placed *b)
{
    for (size_t parts = 1; parts <= MOST_PARTS; parts++) {
        fk_text x = fk_last_parts(a->function.file, parts),
                y = fk_last_parts(b->function.file, parts);
        if (fk_starts_with(x, "./") || fk_starts_with(x, "../") || fk_starts_with(y, "./") ||
            fk_starts_with(y, "../"))
            break;
        if (!fk_equal(x, y))
            return (shown){parts};
        if (x.length == a->function.file.length || y.length == b->function.file.length)
            break;
    }
    return (shown){.has_column =
                       a->line.length && a->function.first_column != b->function.first_column};
}

void fk_tell_homonyms_apart(fk_profile *profile)
{
    if (!fk_has_locations(profile))
        return;
    placed_list list = list_placed_frames(profile);
    fk_map wanted = {0};
    fk_buffer key = {0};
    FK_SORT(list, by_text_and_path);
    for (size_t i = 1; i < list.count; i++) {
        const placed *a = &list.items[i - 1], *b = &list.items[i];
        shown needed =
            fk_equal(a->function.name, b->function.name) ? needed_between(a, b) : (shown){0};
        if (needed.parts || needed.has_column) {
            want(wanted_for(&wanted, a, &key), needed);
            want(wanted_for(&wanted, b, &key), needed);
        }
    }
    fk_buffer_free(&key);
    widen(profile, list, &wanted);
}

void fk_spell_homonyms_alike(fk_profile *profile)
{
    if (!fk_has_locations(profile))
        return;
    placed_list list = list_placed_frames(profile);
    fk_map wanted = {0};
    fk_buffer key = {0};
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i].shown.parts)
            want(wanted_for(&wanted, &list.items[i], &key), list.items[i].shown);
    fk_buffer_free(&key);
    widen(profile, list, &wanted);
}
