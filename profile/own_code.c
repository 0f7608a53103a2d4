#include "profile/own_code.h"

#include "core/map.h"
#include "names/library.h"
#include "names/mark.h"
#include "profile/edit.h"

/* Two more of fk_code_kind: own code, whatever called it; and no code at all. */
enum { SURELY_OWN = FK_SYSTEM_CODE + 1, LABEL };

/* What a path has been through. */
enum { HAS_OWN_CODE = 1, IS_IN_SYSTEM = 2, IS_PAST_LABELS = 4 };

static unsigned char kind_of(const fk_own_code_rules *rules, fk_text text, const fk_location *at,
                             bool has_libc)
{
    fk_text bare = text;
    unsigned kinds = fk_drop_mark(&bare) | at->kinds;
    if (kinds & FK_LABEL)
        return LABEL;
    if (fk_patterns_match(&rules->also_own, bare))
        return SURELY_OWN;

    fk_code_kind kind = kinds & FK_KERNEL
                            ? FK_SYSTEM_CODE
                            : fk_kind_of_code(text, at->module, at->function.file, has_libc);
    if (kind != FK_OWN_CODE)
        return (unsigned char)kind;
    if (fk_patterns_match(&rules->not_own, bare))
        return FK_LIBRARY_CODE;
    /* The JVM does call Java back, as for reflection and to load a class. */
    bool is_java = kinds & (FK_JIT | FK_INTERPRETED | FK_C1_COMPILED) ||
                   (fk_has_byte(bare, '/') && !fk_has_byte(bare, ' '));
    return is_java ? SURELY_OWN : FK_OWN_CODE;
}

static fk_map find_modules_with_libc(const fk_profile *profile)
{
    fk_map modules = {0};
    for (fk_name frame = 0; frame < profile->locations.names.count; frame++) {
        fk_location at = fk_frame_location(profile, frame);
        if (at.module.length && !FK_MAP_FIND(&modules, at.module, bool) &&
            fk_is_sign_of_libc(at.function.name))
            *FK_MAP_ENTRY(&modules, at.module, bool) = true;
    }
    return modules;
}

/* The rules are slow, and a function may have hundreds of locations, so it is judged once. */
static unsigned char *kinds_of_frames(const fk_profile *profile, const fk_own_code_rules *rules)
{
    unsigned char *kinds = fk_alloc(fk_frame_count(profile), 1);
    fk_map first_alike = {0}, with_libc = find_modules_with_libc(profile);
    for (fk_name frame = 0; frame < fk_frame_count(profile); frame++) {
        fk_location at = fk_frame_location(profile, frame);
        uintptr_t key[] = {fk_frame_name(profile, frame), at.kinds, (uintptr_t)at.module.data,
                           (uintptr_t)at.function.file.data};
        fk_name *first = fk_has_locations(profile)
                             ? FK_MAP_ENTRY(&first_alike, FK_KEY(key), fk_name)
                             : &(fk_name){0};
        kinds[frame] = *first ? kinds[*first]
                              : kind_of(rules, fk_trim_end(fk_frame_text(profile, frame)), &at,
                                        FK_MAP_FIND(&with_libc, at.module, bool) != NULL);
        *first = frame;
    }
    fk_map_free(&first_alike);
    fk_map_free(&with_libc);
    return kinds;
}

bool *fk_find_own_frames(const fk_profile *profile, const fk_own_code_rules *rules)
{
    unsigned char *kinds = kinds_of_frames(profile, rules);
    bool *is_own = fk_alloc(fk_frame_count(profile), sizeof *is_own);
    for (fk_name frame = 0; frame < fk_frame_count(profile); frame++)
        is_own[frame] = kinds[frame] == FK_OWN_CODE || kinds[frame] == SURELY_OWN;
    free(kinds);
    return is_own;
}

/* Takes a path on by one frame, and says whether that is own code. */
static bool pass_frame(uint32_t *path, unsigned kind)
{
    if (kind == LABEL)
        return false;
    bool is_own = kind == SURELY_OWN || (kind == FK_OWN_CODE && !(*path & IS_IN_SYSTEM));
    *path = is_own ? HAS_OWN_CODE : *path | (kind == FK_SYSTEM_CODE ? IS_IN_SYSTEM : 0);
    *path |= IS_PAST_LABELS;
    return is_own;
}

bool *fk_find_own_code(const fk_profile *profile, const fk_own_code_rules *rules)
{
    unsigned char *kinds = kinds_of_frames(profile, rules);
    uint32_t *paths = fk_alloc_zeroed(profile->tree.nodes.count, sizeof *paths);
    bool *is_own = fk_alloc_zeroed(profile->tree.nodes.count, sizeof *is_own);
    for (fk_node_id id = 1; id < profile->tree.nodes.count; id++) {
        const fk_node *node = fk_tree_node(&profile->tree, id);
        paths[id] = paths[node->parent];
        is_own[id] = pass_frame(&paths[id], kinds[node->name]);
    }
    free(paths);
    free(kinds);
    return is_own;
}

typedef struct keeper {
    const unsigned char *kinds;
    fk_node_id *starts; /* for each new node before a path's own code: the last of its labels */
} keeper;

/* Frames are kept until the first own one, at which the path starts again from its labels. */
static fk_step keep_if_own(const void *context, fk_profile *profile, fk_step at, fk_name name)
{
    const keeper *self = context;
    bool had_own_code = at.memo & HAS_OWN_CODE;
    bool is_own = pass_frame(&at.memo, self->kinds[name]);
    if (had_own_code)
        return is_own ? fk_keep_frame(NULL, profile, at, name) : at;
    fk_node_id start = self->starts[at.node];
    at = fk_keep_frame(NULL, profile, (fk_step){is_own ? start : at.node, at.memo}, name);
    if (!is_own)
        self->starts[at.node] = at.memo & IS_PAST_LABELS ? start : at.node;
    return at;
}

void fk_keep_own_code(fk_profile *profile, const fk_own_code_rules *rules)
{
    unsigned char *kinds = kinds_of_frames(profile, rules);
    keeper self = {kinds, fk_alloc_zeroed(profile->tree.nodes.count, sizeof(fk_node_id))};
    fk_profile_rewrite(profile, &(fk_rewriter){keep_if_own, NULL, &self});
    free(self.starts);
    free(kinds);
}
