#include "collapse/svg/svg.h"

#include <math.h>

/* Edges are rounded alike, so a box lies within its parent but for the error of adding a width. */
#define SLACK 2e-4

typedef struct frame {
    fk_svg_box box;
    fk_text name, count_name;
    fk_count count;
    fk_count own; /* less those of its children so far */
    bool has_count;
    double distance; /* from the root's row */
    bool is_placed;  /* it is known what it stands on */
    fk_node_id node;
} frame;

static bool is_count_byte(char c)
{
    return fk_is_digit(c) || c == ',' || c == '.';
}

/* "1,030 samples, 80.58%)" */
static bool parse_figures(fk_text figures, frame *into, fk_buffer *scratch)
{
    fk_text number = fk_take_while(&figures, is_count_byte);
    if (!number.length || !fk_take_prefix(&figures, " ") || !fk_contains(figures, ", "))
        return false;
    for (fk_cleared(scratch); number.length;)
        fk_put(scratch, fk_take_until(&number, ','));
    into->count_name = fk_head(figures, fk_find(figures, ", "));
    return fk_parse_count(fk_buffer_text(scratch), &into->count);
}

/* "NAME (COUNT COUNT_NAME, SHARE%)". From the right, since a name may hold anything. */
static bool parse_title(frame *into, fk_buffer *scratch)
{
    enum { LONGEST_FIGURES = 200 };
    fk_text title = into->name = into->box.title;
    if (!fk_ends_with(title, "%)"))
        return false;
    for (size_t open = title.length - 1; open > 0 && title.length - open < LONGEST_FIGURES;
         open--) {
        if (title.data[open] == '(' && title.data[open - 1] == ' ' &&
            parse_figures(fk_tail(title, open + 1), into, scratch)) {
            into->name = fk_head(title, open - 1);
            return true;
        }
    }
    return false;
}

static int by_row_then_place(const void *first, const void *second)
{
    const frame *a = first, *b = second;
    if (a->distance != b->distance)
        return FK_COMPARE(a->distance, b->distance);
    if (a->box.left != b->box.left)
        return FK_COMPARE(a->box.left, b->box.left);
    return a->box.right != b->box.right ? FK_COMPARE(a->box.right, b->box.right)
                                        : fk_compare(a->name, b->name);
}

static int by_place_then_row(const void *first, const void *second)
{
    const frame *a = first, *b = second;
    return a->box.left != b->box.left ? FK_COMPARE(a->box.left, b->box.left)
                                      : by_row_then_place(a, b);
}

static const frame *find_root(const frame *frames, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (frames[i].has_count &&
            (fk_is(frames[i].name, "all") || fk_is(frames[i].name, "all samples")) &&
            fk_ends_with(frames[i].box.title, ", 100%)"))
            return &frames[i];
    return NULL;
}

static bool starts_under(const frame *candidate, const frame *child)
{
    return candidate->box.left <= child->box.left + SLACK;
}

/* Of the boxes from `first` on, the one that `child` stands on. A box of no width may touch
 * several, and then only their counts can tell. NULL if they do not. */
static frame *choose_parent(frame *first, const frame *row_end, const frame *child)
{
    enum { MOST_CANDIDATES = 1000 };
    frame *parent = NULL;
    for (frame *candidate = first; candidate < row_end && starts_under(candidate, child);
         candidate++) {
        bool has_room = candidate->count >= child->count;
        if ((parent && has_room) || candidate - first == MOST_CANDIDATES)
            return NULL;
        if (has_room)
            parent = candidate;
    }
    return parent ? parent : first;
}

/* `frames` are sorted by row, and the first is the root. Returns how many could not be placed. */
static size_t build_tree(fk_reader *reader, frame *frames, size_t count)
{
    frame *below = frames, *row = frames + 1;
    size_t depth = 1, unplaced = 0;
    frames->is_placed = true;
    for (frame *child = row; child < frames + count && !fk_has_failed(reader); child++) {
        if (child->distance != row->distance) {
            below = row;
            row = child;
            fk_check_depth(&reader->stacks, ++depth);
        }
        while (below < row && below->box.right + SLACK < child->box.right)
            below++;
        if (below == row || !starts_under(below, child)) {
            fk_reader_fail(reader, "the frame \"%.*s\" stands on no other",
                           FK_SHOW(fk_head(child->name, 100)));
            break;
        }
        frame *parent = choose_parent(below, row, child);
        child->is_placed = parent && parent->is_placed;
        if (!child->is_placed) {
            child->own = 0; /* so it stays in its true parent's */
            unplaced++;
            continue;
        }
        /* Counts were rounded one by one, so the children's may add up to more than
         * the parent's. */
        child->own = FK_MIN(child->count, parent->own);
        parent->own -= child->own;
        child->node = fk_tree_child(&reader->stacks.profile->tree, parent->node,
                                    fk_text_frame(&reader->stacks, child->name));
    }
    return unplaced;
}

static void add_frames(fk_reader *reader, frame *frames, size_t count, frame root)
{
    size_t estimated = 0;
    for (frame *f = frames; f < frames + count; f++) {
        f->distance = fabs(f->box.y - root.box.y);
        double share = (f->box.right - f->box.left) / (root.box.right - root.box.left);
        if (!f->has_count && share >= 0 && share <= 1)
            f->count = fk_whole((uint64_t)(fk_count_to_double(root.count) * share + 0.5));
        f->own = f->count;
        estimated += !f->has_count;
    }
    if (estimated)
        fk_reader_warn(
            reader, FK_BROKEN_STACKS,
            "%zu frame%s a title of their own, which is taken for the name; those counts "
            "are estimated from the widths",
            estimated, estimated == 1 ? " has" : "s have");

    qsort(frames, count, sizeof *frames, by_row_then_place);
    size_t unplaced = build_tree(reader, frames, count);
    if (unplaced && !fk_has_failed(reader))
        fk_reader_warn(
            reader, FK_BROKEN_STACKS,
            "%zu frame%s too narrow to tell which they stand on, and count as their parents",
            unplaced, unplaced == 1 ? " is" : "s are");
    qsort(frames, count, sizeof *frames, by_place_then_row);
    for (size_t i = 0; i < count && !fk_has_failed(reader); i++)
        if (frames[i].own)
            fk_add_count(&reader->stacks, frames[i].node, frames[i].own);
}

void fk_read_svg_boxes(fk_reader *reader, const fk_svg_box *boxes, size_t count,
                       fk_metric_info *info)
{
    frame *frames = fk_alloc_zeroed(count, sizeof *frames);
    for (size_t i = 0; i < count; i++) {
        frames[i].box = boxes[i];
        frames[i].has_count = parse_title(&frames[i], &reader->scratch);
    }
    const frame *root = find_root(frames, count);
    if (root) {
        FK_SET_FIELD(info->countname, root->count_name);
        add_frames(reader, frames, count, *root);
    } else {
        fk_reader_fail(reader,
                       "it is an SVG, but has no root frame titled \"all (N samples, 100%%)\"");
    }
    free(frames);
}
