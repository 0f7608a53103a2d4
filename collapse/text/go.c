/* `go tool pprof -raw`: the samples, as lists of location numbers, and then the locations.
 *
 *     Samples:
 *     samples/count cpu/nanoseconds
 *               2   20000000: 1 2
 *     Locations
 *          1: 0x4a1b2c M=1 main.inlined /src/main.go:9 s=0
 *                  main.caller /src/main.go:14 s=0
 */
#include "collapse/format.h"
#include "core/map.h"
#include "profile/sample_type.h"

typedef enum section { OTHER, SAMPLES, LOCATIONS } section;

/* Its functions, innermost first, among the profile's `functions`. */
typedef struct location {
    size_t first, count;
} location;

typedef struct go_profile {
    section section;
    FK_ARRAY(size_t) metrics; /* one for each column */
    fk_map samples;   /* from a list of locations to a row of fk_count, one for each column */
    fk_map locations; /* by number, as text */
    FK_ARRAY(fk_text) functions;
    fk_arena arena;
    location *last;
} go_profile;

static bool is_digit_or_blank(char c)
{
    return fk_is_digit(c) || fk_is_blank(c);
}

/* "samples/count cpu/nanoseconds". The first is the default, as it is for stackcollapse-go.pl. */
static void read_columns(fk_reader *reader, go_profile *profile, fk_text line)
{
    for (fk_text unit; (unit = fk_take_word(&line)).length && !fk_has_failed(reader);) {
        fk_drop_suffix(&unit, "[dflt]");
        fk_text type = fk_take_until(&unit, '/');
        fk_metric_info info = fk_describe_sample_type(type, unit);
        FK_PUSH(profile->metrics, fk_add_metric(&reader->stacks, &info));
    }
    if (profile->metrics.count && profile->metrics.items[0])
        fk_reader_fail(reader, "a profile of another kind starts here; give each a run of its own");
}

static fk_count *row_of(go_profile *profile, fk_text locations)
{
    return fk_map_entry(&profile->samples, locations, profile->metrics.count * sizeof(fk_count));
}

/* "VALUES: LOCATIONS". Other lines name the columns, or give a sample's labels. */
static void read_sample(fk_reader *reader, go_profile *profile, fk_text line)
{
    fk_text values = fk_trim(fk_take_while(&line, is_digit_or_blank));
    if (!values.length || !fk_take_prefix(&line, ":")) {
        if (fk_starts_with(line, "-"))
            fk_reader_fail(reader, "a value is negative, as in the difference of two profiles that "
                                   "-diff_base makes; give the two to flamegraph --diff instead");
        else if (!profile->metrics.count && fk_has_byte(line, '/'))
            read_columns(reader, profile, line);
        else if (values.length || (line.length && !fk_contains(line, ":[")))
            fk_skip_line(reader, "it is neither a sample nor its labels");
        return;
    }
    if (!profile->metrics.count)
        read_columns(reader, profile, FK_TEXT("samples/count"));
    fk_count *sums = row_of(profile, fk_trim(line)), count;
    for (size_t i = 0; i < profile->metrics.count && fk_parse_count(fk_take_word(&values), &count);
         i++)
        if ((sums[i] += count) > FK_COUNT_MAX)
            fk_reader_fail(reader, FK_TOTAL_TOO_LARGE);
}

/* Cuts " s=START", and what follows it, from "NAME FILE:LINE s=START(SYMBOL)". */
static bool drop_start_line(fk_text *line)
{
    for (size_t at = 0, skip; (skip = fk_find(fk_tail(*line, at), " s=")) != FK_NOWHERE; at++) {
        at += skip;
        fk_text before = fk_head(*line, at);
        if (fk_drop_while(&before, fk_is_digit).length && fk_ends_with(before, ":")) {
            line->length = at;
            return true;
        }
    }
    return false;
}

static bool starts_path(fk_text text)
{
    if (text.length > 2 && fk_is_letter(text.data[0]) && text.data[1] == ':')
        return text.data[2] == '/' || text.data[2] == '\\';
    return fk_starts_with(text, "/") || fk_starts_with(text, "./") || fk_starts_with(text, "../");
}

/* Both NAME and FILE may hold blanks. Go's own names have them only within brackets. */
static fk_text function_name(fk_text line)
{
    if (!drop_start_line(&line))
        return fk_take_word(&line);
    bool is_go = fk_contains(line, ".go:");
    size_t depth = 0;
    for (size_t at = 0; at < line.length; at++) {
        char c = line.data[at];
        depth += c == '[' || c == '{';
        depth -= (c == ']' || c == '}') && depth;
        if (c == ' ' && !depth && (is_go || starts_path(fk_tail(line, at + 1))))
            return fk_head(line, at);
    }
    size_t blank = fk_find_last_byte(line, ' ');
    return fk_head(line, blank == FK_NOWHERE ? 0 : blank);
}

static void add_function(go_profile *profile, fk_text name)
{
    FK_PUSH(profile->functions, fk_arena_copy(&profile->arena, name));
    profile->last->count++;
}

/* A line after a location's first names the function that the one before was inlined into. */
static void read_caller(fk_reader *reader, go_profile *profile, fk_text line)
{
    fk_text rest = line;
    if (!profile->last || !(drop_start_line(&rest) || fk_is(line, "??")))
        fk_skip_line(reader, "it is not a location");
    else if (!reader->compat)
        add_function(profile, function_name(line));
}

static void read_location(fk_reader *reader, go_profile *profile, fk_text line)
{
    fk_text rest = line = fk_trim(line), number = fk_take_while(&rest, fk_is_digit);
    if (!number.length || !fk_take_prefix(&rest, ": ")) {
        if (line.length)
            read_caller(reader, profile, line);
        return;
    }
    fk_text address = fk_take_word(&rest), mapping = FK_TEXT("");
    if (fk_starts_with(rest, " M="))
        mapping = fk_take_word(&rest);
    fk_take_prefix(&rest, " [F]");
    fk_text name = reader->compat ? fk_take_word(&rest) : function_name(fk_trim(rest));
    if (!name.length)
        name = !reader->compat ? address : mapping.length ? mapping : number;

    profile->last = FK_MAP_ENTRY(&profile->locations, number, location);
    *profile->last = (location){.first = profile->functions.count};
    add_function(profile, name);
}

static void end_profile(fk_reader *reader, go_profile *profile)
{
    size_t unknown = 0;
    for (size_t i = 0; i < fk_map_count(&profile->samples) && !fk_has_failed(reader); i++) {
        for (fk_text numbers = fk_map_key(&profile->samples, i);
             numbers.length && !fk_has_failed(reader);) {
            fk_text number = fk_take_word(&numbers);
            const location *known = FK_MAP_FIND(&profile->locations, number, location);
            unknown += !known;
            if (!known)
                fk_push_frame(&reader->stacks, number);
            for (size_t n = 0; known && n < known->count; n++)
                fk_push_symbol(&reader->stacks, profile->functions.items[known->first + n]);
        }
        fk_node_id node = fk_take_frames(&reader->stacks, FK_ROOT);
        const fk_count *sums = row_of(profile, fk_map_key(&profile->samples, i));
        for (size_t column = 0; column < profile->metrics.count; column++) {
            reader->stacks.metric = profile->metrics.items[column];
            fk_add_count(&reader->stacks, node, sums[column]);
        }
    }
    if (unknown)
        fk_reader_warn(reader, FK_CUT_SHORT,
                       "it is cut short, before the locations that would give the names");
    else if (profile->section != OTHER)
        reader->lacks_ending = true;
    fk_map_free(&profile->samples);
    fk_map_free(&profile->locations);
    free(profile->metrics.items);
    free(profile->functions.items);
    fk_arena_free(&profile->arena);
    *profile = (go_profile){0};
}

static bool is_samples_heading(fk_text line)
{
    return fk_is(fk_trim(line), "Samples:");
}

static void read_go(fk_reader *reader)
{
    go_profile profile = {0};
    for (fk_text line; fk_next_line(reader, &line);) {
        if (is_samples_heading(line) || fk_is(fk_trim(line), "Mappings")) {
            if (!is_samples_heading(line))
                profile.section = OTHER;
            end_profile(reader, &profile);
            profile.section = is_samples_heading(line) ? SAMPLES : OTHER;
            reader->records += profile.section == SAMPLES;
        } else if (fk_is(fk_trim(line), "Locations")) {
            profile.section = LOCATIONS;
        } else if (profile.section == SAMPLES) {
            read_sample(reader, &profile, line);
        } else if (profile.section == LOCATIONS) {
            read_location(reader, &profile, line);
        }
    }
    end_profile(reader, &profile);
    if (reader->records && !reader->stacks.added && !fk_has_failed(reader))
        fk_reader_warn(reader, FK_FEW_SAMPLES, "the profile has no samples");
}

static bool recognise_go(fk_text head)
{
    return fk_has_line(head, is_samples_heading);
}

const fk_format fk_go_format = {
    .summary = "go tool pprof -raw output",
    .example = "go tool pprof -raw -output=cpu.txt cpu.pprof\n"
               "stackcollapse-go cpu.txt | flamegraph > cpu.svg",
    .recognise = recognise_go,
    .read = read_go,
};
