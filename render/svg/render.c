/* From a profile and options to a picture's sizes and colours. */
#include "render/svg/render.h"

#include "core/thread.h"
#include "names/activity.h"
#include "profile/edit.h"
#include "render/svg/document.h"
#include "render/svg/frame.h"
#include "render/svg/source.h"
#include "render/svg/waits.h"

#include <time.h>
#include <unistd.h>

#define PALETTE_MAP "palette.map"

static bool check_colors(const fk_render_options *options, fk_log *log)
{
    const fk_palette *palette = fk_find_palette(options->colors ? options->colors : "hot");
    if (!palette) {
        fk_buffer names = {0};
        fk_put_palette_names(&names);
        fk_set_error(log, "there is no palette \"%s\"; --colors takes %s", options->colors,
                     fk_buffer_string(&names));
        fk_buffer_free(&names);
        return false;
    }
    fk_background background;
    return fk_find_background(options->bgcolors, palette, &background) ||
           fk_fail(log, "--bgcolors takes yellow, blue, green, grey or #rrggbb, not \"%s\"",
                   options->bgcolors);
}

bool fk_check_render_options(const fk_render_options *options, fk_log *log)
{
    fk_charset charset;
    if (options->width >= 0 && (double)options->width <= 3 * FK_MARGIN)
        return fk_fail(log, "--width must be more than 30 pixels");
    if (options->height < 1)
        return fk_fail(log, "--height must be at least 1 pixel");
    if (!fk_charset_for(options->encoding, &charset))
        return fk_fail(log, "--encoding takes one that extends ASCII, such as UTF-8, not \"%s\"",
                       options->encoding);
    if (options->flamechart && (options->is_comparison || options->sort))
        return fk_fail(log, "--flamechart keeps the input's order, so it cannot be used with %s",
                       options->sort ? "--sort" : "--diff");
    return check_colors(options, log) && fk_check_source_options(options, log);
}

/* In a chain graph, "--" divides a sleeping stack from the stacks that woke it. The memo says
 * whether the path has passed one. */
static fk_step mark_waker(const void *divider, fk_profile *profile, fk_step at, fk_name name)
{
    fk_text text = fk_name_text(&profile->names, name);
    if (name == *(const fk_name *)divider) {
        at.memo = true;
    } else if (at.memo && !fk_ends_with(text, "_[w]")) {
        fk_buffer marked = {0};
        fk_put(&marked, text);
        fk_put_string(&marked, "_[w]");
        name = fk_intern(&profile->names, fk_buffer_text(&marked));
        fk_buffer_free(&marked);
    }
    return fk_keep_frame(NULL, profile, at, name);
}

static fk_node_id ensure_divider(const void *divider, fk_profile *profile, fk_step at)
{
    return at.memo ? at.node : fk_tree_child(&profile->tree, at.node, *(const fk_name *)divider);
}

/* A copy with the stacks as they are to be drawn, or NULL if they are so already. */
static fk_profile *arranged_copy(fk_picture *picture)
{
    const fk_profile *profile = picture->profile;
    const fk_render_options *options = &picture->options;
    bool is_chain = strcmp(options->colors, "chain") == 0;
    if (!options->reverse && !is_chain && !fk_has_locations(profile) && !fk_needs_trimming(profile))
        return NULL;
    fk_profile *copy = fk_copy_without_locations(profile);
    fk_trim_frames(copy);
    /* Reversing keeps the stacks' numbers, but marking wakers need not. */
    if (options->reverse && options->is_comparison && !is_chain)
        picture->is_removed = fk_find_removed_stacks(copy);
    if (options->reverse)
        fk_profile_reverse(copy);
    if (is_chain) {
        fk_name divider = fk_intern(&copy->names, FK_TEXT("--"));
        fk_profile_rewrite(copy, &(fk_rewriter){mark_waker, ensure_divider, &divider});
    }
    return copy;
}

/* Colours that the user asked for stay as they are. */
static bool is_tinted(const fk_picture *picture)
{
    const fk_render_options *given = picture->given;
    return picture->wait_frames.length && !picture->profile->is_differential && !given->colors &&
           !given->consistent_palette && !given->compat;
}

static void lay_out(fk_picture *picture)
{
    const fk_profile *profile = picture->profile;
    fk_order order = picture->options.sort == FK_SORT_WEIGHT ? FK_ORDER_WEIGHT : FK_ORDER_NAME;
    picture->order = fk_order_stacks(profile, order, (size_t)picture->options.threads);
    fk_layout_build(&picture->main.layout, profile, picture->order);
    if (is_tinted(picture))
        picture->waiting = fk_sum_up_waiting(&picture->main.layout);
    if (!picture->options.is_comparison)
        return;
    if (!picture->is_removed)
        picture->is_removed = fk_find_removed_stacks(profile);
    fk_layout_removed(&picture->removed.layout, profile, picture->order, picture->is_removed,
                      picture->options.reverse);
}

static void choose_total(fk_picture *picture, fk_log *log)
{
    fk_count actual = fk_total(picture->profile), asked = picture->options.total.amount;
    fk_buffer text = {0};
    fk_put_count(&text, actual);
    if (strcmp(picture->options.countname, "samples") == 0 && actual < fk_whole(100))
        fk_warn(log, "Stack count is low (%s). Did something go wrong?", fk_buffer_string(&text));
    if (asked && asked < actual)
        fk_warn(log, "--total %s is less than the actual total, %s, so it is ignored",
                picture->options.total.text, fk_buffer_string(&text));
    picture->total = FK_MAX(asked, actual);
    fk_buffer_free(&text);
}

static void choose_scale(fk_picture *picture)
{
    const fk_layout *removed = &picture->removed.layout;
    double total = fk_count_to_double(picture->total);
    double room = picture->width - (removed->strips ? 3 : 2) * FK_MARGIN;
    picture->scale = room / (total + (removed->strips ? removed->positions[removed->strips] : 0));
    picture->main.left = FK_MARGIN;
    picture->removed.left = 2 * FK_MARGIN + total * picture->scale;

    double minimum = fk_count_to_double(picture->options.minwidth.amount);
    picture->min_count =
        picture->options.minwidth.is_percent ? total * minimum / 100 : minimum / picture->scale;
}

static size_t useful_threads(const fk_picture *picture)
{
    enum { NODES_WORTH_A_THREAD = 5000 };
    /* Random and stored colours depend on the frames before, and the data's on all of them. */
    const fk_render_options *options = &picture->options;
    if (options->random || options->consistent_palette)
        return 1;
    size_t size = picture->profile->tree.nodes.count + fk_stack_count(picture->profile);
    return size < NODES_WORTH_A_THREAD ? 1 : fk_thread_count((size_t)options->threads);
}

/* Finds the boxes. Gives the greatest depth that is drawn, and takes note of the
 * greatest change. */
static uint32_t survey(fk_picture *picture, fk_layout *layout)
{
    /* The greatest change may be in a box that is not drawn. */
    fk_layout_add_boxes(layout, layout->before_edges ? 0 : picture->min_count);
    uint32_t depth = 0;
    for (size_t i = 0; i < layout->boxes.count; i++) {
        const fk_box *box = &layout->boxes.items[i];
        if (box->depth > depth && fk_is_drawn(picture, layout, box))
            depth = box->depth;
        fk_count change =
            layout->before_edges ? fk_count_abs(fk_box_change(picture, layout, box)) : 0;
        picture->greatest_change = FK_MAX(picture->greatest_change, change);
    }
    return depth;
}

static void choose_height(fk_picture *picture)
{
    const fk_render_options *options = &picture->options;
    uint32_t depth = survey(picture, &picture->main.layout);
    uint32_t removed_depth = survey(picture, &picture->removed.layout);
    picture->top = 3 * options->fontsize;
    picture->bottom = 2 * options->fontsize + 10;
    picture->height = (FK_MAX(depth, removed_depth) + 1.0) * (double)options->height +
                      picture->top + picture->bottom +
                      (options->subtitle ? 2 * options->fontsize : 0);
}

static void choose_colors(fk_picture *picture)
{
    const fk_render_options *options = &picture->options;
    fk_painter *painter = &picture->painter;
    painter->palette = fk_find_palette(is_tinted(picture) ? "hot" : options->colors);
    if (options->hash) {
        painter->variation = FK_VARY_BY_PREFIX;
    } else if (options->random) {
        struct timespec now;
        timespec_get(&now, TIME_UTC);
        painter->variation = FK_VARY_AT_RANDOM;
        painter->random_state = (uint64_t)(now.tv_sec ^ now.tv_nsec) << 16 ^ (uint64_t)getpid();
    }
    fk_find_background(options->bgcolors, painter->palette, &picture->background);
}

static bool draw(fk_output *output, fk_picture *picture, fk_log *log)
{
    const fk_render_options *options = &picture->options;
    if (options->nameattr && *options->nameattr &&
        !fk_nameattrs_read(&picture->nameattrs, options->nameattr, log))
        return false;
    if (options->consistent_palette &&
        !fk_palette_map_read(&picture->palette_map, PALETTE_MAP, log))
        return false;

    picture->threads = useful_threads(picture);
    fk_packer *packer = fk_packer_new(picture);
    fk_profile *copy = arranged_copy(picture);
    picture->profile = copy ? copy : picture->located;
    picture->name_colors =
        fk_alloc_zeroed(fk_names_count(&picture->profile->names), sizeof *picture->name_colors);
    choose_total(picture, log);
    lay_out(picture);
    choose_scale(picture);
    fk_start_packing(packer);
    choose_height(picture);
    fk_put_document(output, picture, packer, log);
    bool ok = !options->consistent_palette ||
              fk_palette_map_write(&picture->palette_map, PALETTE_MAP, log);
    fk_profile_free(copy);
    return ok;
}

bool fk_picture_uses_locations(const fk_profile *profile)
{
    for (fk_name frame = 0; fk_has_locations(profile) && frame < fk_frame_count(profile); frame++)
        if (fk_frame_location(profile, frame).line ||
            fk_activity_of_frame(fk_frame_text(profile, frame)))
            return !profile->is_differential;
    return false;
}

bool fk_put_flame_graph(fk_output *output, const fk_profile *profile,
                        const fk_render_options *options, fk_log *log)
{
    if (!fk_check_render_options(options, log))
        return false;
    fk_picture picture = {.profile = profile,
                          .located = profile,
                          .given = options,
                          .options = fk_with_defaults(*options, &fk_main_metric(profile)->info),
                          .width = options->width < 0 ? 1200 : (double)options->width,
                          .greatest_change = FK_ONE};
    fk_charset_for(options->encoding, &picture.charset);
    if (fk_total(profile))
        fk_put_wait_frames(&picture.wait_frames, profile);
    choose_colors(&picture);
    if (!fk_total(profile)) {
        fk_set_error(log, "ERROR: No stack counts found");
        fk_put_error_document(output, &picture, log->error);
        return false;
    }

    bool ok = draw(output, &picture, log);
    fk_layout_free(&picture.main.layout);
    fk_layout_free(&picture.removed.layout);
    fk_nameattrs_free(&picture.nameattrs);
    fk_palette_map_free(&picture.palette_map);
    fk_buffer_free(&picture.wait_frames);
    free(picture.waiting);
    free(picture.name_colors);
    free(picture.is_removed);
    free(picture.order);
    return ok;
}
