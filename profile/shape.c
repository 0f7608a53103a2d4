#include "profile/shape.h"

#include "names/demangle.h"
#include "names/mark.h"
#include "names/stable.h"
#include "profile/edit.h"

#define FIELD(name) offsetof(fk_shape_options, name)

const fk_option fk_shape_option_table[] = {
    {"focus", FK_PARSED, FIELD(focus), "REGEX",
     "keep the stacks with a matching frame, and start them there", FK_REPEATABLE,
     .parse = fk_parse_pattern},
    {"only", FK_PARSED, FIELD(only), "REGEX", "keep the stacks with a matching frame, whole",
     FK_REPEATABLE, .parse = fk_parse_pattern},
    {"exclude", FK_PARSED, FIELD(exclude), "REGEX", "drop the stacks with a matching frame",
     FK_REPEATABLE, .parse = fk_parse_pattern},
    {"hide", FK_PARSED, FIELD(hide), "REGEX", "drop the matching frames, but keep their counts",
     FK_REPEATABLE, .parse = fk_parse_pattern},
    {"own-code", FK_FLAG, FIELD(own_code), NULL,
     "charge the standard library, the runtime, the allocator and the kernel to the nearest caller "
     "in your own code"},
    {"not-own", FK_PARSED, FIELD(own_code_rules.not_own), "REGEX",
     "as --own-code, with the matching frames as a library's too", FK_REPEATABLE,
     .parse = fk_parse_pattern},
    {"also-own", FK_PARSED, FIELD(own_code_rules.also_own), "REGEX",
     "as --own-code, with the matching frames as your own", FK_REPEATABLE,
     .parse = fk_parse_pattern},
    {"merge-recursion", FK_FLAG, FIELD(merge_recursion), NULL,
     "merge frames that call themselves directly"},
    {"demangle", FK_FLAG, FIELD(demangle), NULL, "demangle C++ and Rust names"},
    {"stable-names", FK_FLAG, FIELD(stable_names), NULL,
     "remove what changes between builds and runs: addresses, hashes, compiler suffixes, lambda "
     "numbers"},
    {0},
};

enum { ONLY = 1, EXCLUDE = 2, FOCUS = 4, HIDE = 8 };

typedef struct filter {
    const fk_shape_options *options;
    unsigned char *matches; /* for each of the profile's names, the options that it matches */
} filter;

/* A name matches as it is, or as it is shown. */
static unsigned char matches_of(const fk_shape_options *options, fk_text name)
{
    const fk_patterns *by_bit[] = {&options->only, &options->exclude, &options->focus,
                                   &options->hide};
    fk_text shown = fk_without_mark(fk_trim_end(name));
    unsigned matches = 0;
    for (unsigned bit = 0; bit < FK_COUNT_OF(by_bit); bit++)
        if (fk_patterns_match(by_bit[bit], name) ||
            (shown.length < name.length && fk_patterns_match(by_bit[bit], shown)))
            matches |= 1U << bit;
    return (unsigned char)matches;
}

/* The memo is all that the path has matched so far. */
static fk_step filter_frame(const void *context, fk_profile *profile, fk_step at, fk_name frame)
{
    const filter *self = context;
    const fk_shape_options *options = self->options;
    unsigned matches = self->matches[fk_frame_name(profile, frame)];
    at.memo |= matches;
    bool is_before_focus = fk_has_patterns(&options->focus) && !(at.memo & FOCUS);
    if (is_before_focus || matches & HIDE || at.memo & EXCLUDE)
        return at;

    /* The inner call takes the place of the outer, since the cost is on the inner one's line. */
    const fk_node *caller = fk_tree_node(&profile->tree, at.node);
    if (options->merge_recursion &&
        fk_frame_name(profile, caller->name) == fk_frame_name(profile, frame) &&
        !fk_is_label(profile, caller->name))
        at.node = caller->parent;
    return fk_keep_frame(NULL, profile, at, frame);
}

static fk_node_id filter_stack(const void *context, fk_profile *profile, fk_step at)
{
    (void)profile;
    const fk_shape_options *options = ((const filter *)context)->options;
    bool is_kept = !(at.memo & EXCLUDE) && (!fk_has_patterns(&options->only) || at.memo & ONLY) &&
                   (!fk_has_patterns(&options->focus) || at.memo & FOCUS);
    return is_kept ? at.node : FK_NO_NODE;
}

static void apply_filter(fk_profile *profile, const fk_shape_options *options)
{
    filter self = {options, fk_alloc(fk_names_count(&profile->names), 1)};
    for (fk_name name = 0; name < fk_names_count(&profile->names); name++)
        self.matches[name] = matches_of(options, fk_name_text(&profile->names, name));
    fk_profile_rewrite(profile, &(fk_rewriter){filter_frame, filter_stack, &self});
    free(self.matches);
}

static bool demangle_name(const void *unused, fk_text name, fk_buffer *out)
{
    (void)unused;
    return fk_put_demangled_frame(out, name, fk_put_demangled);
}

static bool stabilise_name(const void *unused, fk_text name, fk_buffer *out)
{
    (void)unused;
    fk_put_stable_name(out, name);
    return true;
}

static bool strip_hex(const void *unused, fk_text name, fk_buffer *out)
{
    (void)unused;
    if (!fk_contains(name, "0x"))
        return false;
    fk_put_without_hex(out, name);
    return true;
}

bool fk_shape_drops_stacks(const fk_shape_options *options)
{
    return fk_has_patterns(&options->only) || fk_has_patterns(&options->exclude) ||
           fk_has_patterns(&options->focus);
}

bool fk_wants_own_code(const fk_shape_options *options)
{
    return options->own_code || fk_has_patterns(&options->own_code_rules.also_own) ||
           fk_has_patterns(&options->own_code_rules.not_own);
}

void fk_shape(fk_profile *profile, const fk_shape_options *options)
{
    if (options->demangle)
        fk_profile_rename(profile, demangle_name, NULL);
    if (options->stable_names) {
        fk_trim_frames(profile); /* cutting "f (.llvm.1)" as if it had arguments leaves "f " */
        fk_profile_rename(profile, stabilise_name, NULL);
    }
    if (fk_shape_drops_stacks(options) || fk_has_patterns(&options->hide) ||
        options->merge_recursion)
        apply_filter(profile, options);
    if (fk_wants_own_code(options))
        fk_keep_own_code(profile, &options->own_code_rules);
    if (fk_wants_own_code(options) &&
        options->merge_recursion) /* frames that libraries kept apart */
        apply_filter(profile, &(fk_shape_options){.merge_recursion = true});
    if (options->strip_hex)
        fk_profile_rename(profile, strip_hex, NULL);
}

#define ALL_PATTERNS(options)                                                       \
    {                                                                               \
        &(options)->only, &(options)->exclude, &(options)->focus, &(options)->hide, \
            &(options)->own_code_rules.also_own, &(options)->own_code_rules.not_own \
    }

bool fk_check_shape_patterns(const fk_shape_options *options, fk_log *log)
{
    const fk_patterns *all[] = ALL_PATTERNS(options);
    for (size_t i = 0; i < FK_COUNT_OF(all); i++)
        if (!fk_check_patterns(all[i], log))
            return false;
    return true;
}

void fk_shape_options_free(fk_shape_options *options)
{
    fk_patterns *all[] = ALL_PATTERNS(options);
    for (size_t i = 0; i < FK_COUNT_OF(all); i++)
        fk_patterns_free(all[i]);
}
