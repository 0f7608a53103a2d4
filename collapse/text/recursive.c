/* Folded text again, with each run of a frame that calls itself merged into one. */
#include "collapse/text/folded.h"
#include "profile/edit.h"

static fk_step enter_unless_repeated(const void *context, fk_profile *profile, fk_step at,
                                     fk_name name)
{
    bool is_repeat = fk_tree_node(&profile->tree, at.node)->name == name;
    return is_repeat ? at : fk_keep_frame(context, profile, at, name);
}

static fk_node_id drop_empty_end(const void *context, fk_profile *profile, fk_step at)
{
    (void)context;
    const fk_node *end = fk_tree_node(&profile->tree, at.node);
    return end->name == FK_EMPTY_NAME ? end->parent : at.node;
}

static void read_recursive(fk_reader *reader)
{
    fk_read_folded(reader, FK_NO);
    fk_profile_rewrite(reader->stacks.profile,
                       &(fk_rewriter){enter_unless_repeated, drop_empty_end});
}

const fk_format fk_recursive_format = {
    .summary = "folded stacks, merging direct recursion",
    .example = "stackcollapse-recursive deep.folded | flamegraph > flat.svg",
    .state_size = sizeof(fk_folded_tally),
    .read = read_recursive,
    .end_file = fk_refuse_unless_folded,
    .is_lenient = true,
};
