#include "profile/own_code.h"

#include "names/library.h"
#include "names/mark.h"
#include "profile/edit.h"

/* One more fk_code_kind: own code, whatever called it. */
enum { SURELY_OWN = FK_SYSTEM_CODE + 1 };

/* What a path has been through. */
enum { HAS_OWN_CODE = 1, IS_IN_SYSTEM = 2, IS_PAST_HEADINGS = 4 };

static unsigned char kind_of(const fk_profile *profile, const fk_own_code_rules *rules,
                             fk_name name)
{
    fk_text text = fk_trim_end(fk_name_text(&profile->names, name)), bare = text;
    unsigned mark = fk_drop_mark(&bare);
    if (fk_patterns_match(&rules->also_own, bare))
        return SURELY_OWN;
    fk_origin origin = fk_origin_of(&profile->origins, name);
    fk_code_kind kind = fk_kind_of_code(text, origin.module, origin.file);
    if (kind != FK_OWN_CODE)
        return (unsigned char)kind;
    if (fk_patterns_match(&rules->not_own, bare))
        return FK_LIBRARY_CODE;
    /* The JVM does call Java back, as for reflection and to load a class. */
    bool is_java = mark & (FK_JIT | FK_INTERPRETED | FK_C1_COMPILED) ||
                   (fk_has_byte(bare, '/') && !fk_has_byte(bare, ' '));
    return is_java ? SURELY_OWN : FK_OWN_CODE;
}

static unsigned char *kinds_of_names(const fk_profile *profile, const fk_own_code_rules *rules)
{
    unsigned char *kinds = fk_alloc(fk_names_count(&profile->names), 1);
    for (fk_name name = 0; name < fk_names_count(&profile->names); name++)
        kinds[name] = kind_of(profile, rules, name);
    return kinds;
}

static bool is_heading(const fk_profile *profile, fk_name name)
{
    return fk_origin_of(&profile->origins, name).is_heading;
}

/* Takes a path on by one frame, and says whether that is own code. */
static bool pass_frame(uint32_t *path, const fk_profile *profile, const unsigned char *kinds,
                       fk_name name)
{
    if (!(*path & IS_PAST_HEADINGS) && is_heading(profile, name))
        return false;
    unsigned kind = kinds[name];
    bool is_own = kind == SURELY_OWN || (kind == FK_OWN_CODE && !(*path & IS_IN_SYSTEM));
    *path = is_own ? HAS_OWN_CODE : *path | (kind == FK_SYSTEM_CODE ? IS_IN_SYSTEM : 0);
    *path |= IS_PAST_HEADINGS;
    return is_own;
}

bool *fk_find_own_code(const fk_profile *profile, const fk_own_code_rules *rules)
{
    unsigned char *kinds = kinds_of_names(profile, rules);
    uint32_t *paths = fk_alloc_zeroed(profile->tree.nodes.count, sizeof *paths);
    bool *is_own = fk_alloc_zeroed(profile->tree.nodes.count, sizeof *is_own);
    for (fk_node_id id = 1; id < profile->tree.nodes.count; id++) {
        const fk_node *node = fk_tree_node(&profile->tree, id);
        paths[id] = paths[node->parent];
        is_own[id] = pass_frame(&paths[id], profile, kinds, node->name);
    }
    free(paths);
    free(kinds);
    return is_own;
}

typedef struct keeper {
    const unsigned char *kinds;
    fk_node_id *starts; /* for each new node before a path's own code: the last of its headings */
} keeper;

/* Frames are kept until the first own one, at which the path starts again from its headings. */
static fk_step keep_if_own(const void *context, fk_profile *profile, fk_step at, fk_name name)
{
    const keeper *self = context;
    bool had_own_code = at.memo & HAS_OWN_CODE;
    bool is_own = pass_frame(&at.memo, profile, self->kinds, name);
    if (had_own_code)
        return is_own ? fk_keep_frame(NULL, profile, at, name) : at;
    fk_node_id start = self->starts[at.node];
    at = fk_keep_frame(NULL, profile, (fk_step){is_own ? start : at.node, at.memo}, name);
    if (!is_own)
        self->starts[at.node] = at.memo & IS_PAST_HEADINGS ? start : at.node;
    return at;
}

void fk_keep_own_code(fk_profile *profile, const fk_own_code_rules *rules)
{
    unsigned char *kinds = kinds_of_names(profile, rules);
    keeper self = {kinds, fk_alloc_zeroed(profile->tree.nodes.count, sizeof(fk_node_id))};
    fk_profile_rewrite(profile, &(fk_rewriter){keep_if_own, NULL, &self});
    free(self.starts);
    free(kinds);
}
