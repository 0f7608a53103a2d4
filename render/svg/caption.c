/* The words about a frame: "main (830 samples, 80.58%)". render/viewer/numbers.js says the same.
 */
#include "render/svg/caption.h"

#include "names/mark.h"

#include <math.h>

/* Appends count times --factor, rounded, and returns what was shown. */
static double put_shown(fk_buffer *out, const fk_picture *picture, fk_count count)
{
    double factor = picture->options.factor, product = fk_count_to_double(count) * factor;
    if (!(product <= 0x1p63)) {
        fk_put_fixed(out, product, 0);
        return product;
    }
    fk_count shown = factor == floor(factor) ? fk_count_round(count * (uint64_t)factor)
                                             : fk_whole((uint64_t)nearbyint(product));
    fk_put_grouped_count(out, shown);
    return fk_count_to_double(shown);
}

/* "1,352,914,698 bytes, 1.26 GiB". Returns the first number. */
static double put_amount(fk_buffer *out, const fk_picture *picture, fk_count count,
                         const char *sign)
{
    const fk_render_options *options = &picture->options;
    size_t start = out->length;
    fk_put_string(out, sign);
    double shown = put_shown(out, picture, count);
    fk_put_byte(out, ' ');
    fk_put_xml(out, fk_text_of(options->countname), picture->charset);
    if (!options->unit)
        return shown;

    size_t end = out->length;
    fk_put_string(out, ", ");
    fk_put_string(out, sign);
    fk_put_quantity(out, fk_count_to_double(count) * options->factor, (fk_unit)options->unit);
    fk_text exact = {out->data + start, end - start},
            readable = fk_tail(fk_buffer_text(out), end + 2);
    bool says_nothing_new = fk_equal(exact, readable) ||
                            (fk_ends_with(exact, " bytes") && fk_ends_with(readable, " B"));
    if (says_nothing_new)
        out->length = end;
    return shown;
}

static const char *sign_of(fk_count change)
{
    return change > 0 ? "+" : change < 0 ? "-" : "";
}

static void put_signed_percent(fk_buffer *out, fk_count change, fk_count whole)
{
    fk_put_string(out, sign_of(change));
    fk_put_fixed(out, fk_percent(fk_count_abs(change), whole), 2);
    fk_put_byte(out, '%');
}

void fk_put_comparison(fk_buffer *out, const fk_picture *picture, fk_count before, fk_count after)
{
    fk_put_string(out, "before ");
    put_amount(out, picture, before, "");
    fk_put_string(out, "; after ");
    put_amount(out, picture, after, "");
    fk_put_string(out, "; change ");
    put_amount(out, picture, fk_count_abs(after - before), sign_of(after - before));
    fk_put_string(out, ", ");
    if (before || !after)
        put_signed_percent(out, after - before, before);
    else
        fk_put_string(out, "new");
}

static void put_share(fk_buffer *out, const fk_picture *picture, const fk_layout *layout,
                      const fk_box *box)
{
    if (!box->depth) {
        put_amount(out, picture, picture->total, "");
        fk_put_string(out, ", 100%");
        return;
    }
    double shown = put_amount(out, picture, fk_box_count(layout, box), "");
    fk_put_string(out, ", ");
    fk_put_fixed(out, 100 * shown / (fk_count_to_double(picture->total) * picture->options.factor),
                 2);
    fk_put_byte(out, '%');
}

void fk_put_caption(fk_buffer *out, const fk_picture *picture, const fk_area *area,
                    const fk_box *box)
{
    const fk_layout *layout = &area->layout;
    fk_put_xml(out, fk_box_name(picture, area, box), picture->charset);
    fk_put_string(out, " (");
    if (area == &picture->removed) {
        fk_put_string(out, fk_box_is_still_there(layout, box) ? "removed calls: " : "removed: ");
        fk_put_comparison(out, picture, fk_box_before(layout, box), 0);
    } else {
        put_share(out, picture, layout, box);
        if (picture->options.is_comparison) {
            fk_put_string(out, "; ");
            fk_put_comparison(out, picture, fk_box_before(layout, box), fk_box_count(layout, box));
        } else if (layout->before_edges && box->depth) {
            fk_put_string(out, "; ");
            put_signed_percent(out, fk_box_change(picture, layout, box), picture->total);
        }
    }
    fk_put_byte(out, ')');
}

fk_text fk_box_name(const fk_picture *picture, const fk_area *area, const fk_box *box)
{
    if (box->depth)
        return fk_without_mark(fk_box_text(picture, box));
    return area == &picture->removed ? FK_TEXT("removed") : FK_TEXT("all");
}
