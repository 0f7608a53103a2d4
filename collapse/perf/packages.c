/* `perf script` text without call chains, as a tree of Java's packages: each slash in a symbol
 * starts a frame. Each sample counts once, unless the processor was idle. */
#include "collapse/format.h"
#include "collapse/perf/names.h"
#include "names/symbol.h"

static const char *const idle_loops[] = {"cpu_idle", "native_safe_halt", "xen_hypercall_sched_op",
                                         NULL};

/* In a class's name, digits become X so that generated classes merge. pkgsplit-perf.pl does that to
 * any symbol. */
static void push_packages(fk_reader *reader, fk_text symbol)
{
    bool is_class = reader->compat || fk_has_byte(symbol, '/');
    symbol = reader->compat ? symbol : fk_without_offset(symbol);
    if (is_class)
        fk_take_prefix(&symbol, "L");
    fk_buffer *path = fk_cleared(&reader->scratch);
    for (const char *c = symbol.data; c < symbol.data + symbol.length; c++)
        fk_put_byte(path, (char)(*c == '/' ? ';' : is_class && fk_is_digit(*c) ? 'X' : *c));
    fk_push_symbol(&reader->stacks, fk_buffer_text(path));
}

/* pkgsplit-perf.pl ends the name at a word that is a number. */
static void push_thread(fk_reader *reader, fk_text comm)
{
    fk_buffer *name = fk_cleared(&reader->scratch);
    fk_put(name, fk_take_word(&comm));
    for (fk_text word;
         (word = fk_take_word(&comm)).length && !(reader->compat && fk_is_all(word, fk_is_digit));)
        fk_put_format(name, "_%.*s", FK_SHOW(word));
    fk_push_label(&reader->stacks, fk_buffer_text(name));
}

static void read_packages(fk_reader *reader)
{
    fk_builder *stacks = &reader->stacks;
    stacks->has_thread_roots = true;
    for (fk_text line; fk_next_line(reader, &line);) {
        fk_perf_header header;
        fk_perf_frame frame;
        if (fk_starts_with(line, "#") || !fk_trim(line).length)
            continue;
        if (fk_parse_perf_line(line, &header, &frame) != FK_PERF_HEADER ||
            !header.payload_is_frame || !fk_parse_perf_frame(header.payload, &frame)) {
            fk_skip_line(reader, "it is not a sample on one line, as perf script -G prints it");
            continue;
        }
        reader->records++;
        fk_note_perf_sample(stacks, &header);
        if (fk_any(fk_contains, reader->compat ? line : frame.symbol, idle_loops))
            continue;
        push_packages(reader, frame.symbol);
        push_thread(reader, header.comm);
        fk_add_stack(stacks, FK_ONE);
    }
}

const fk_format fk_pkgsplit_format = {
    .summary = "perf script output by Java's packages",
    .example = "perf script -G | stackcollapse-pkgsplit | flamegraph > packages.svg",
    .naming = &fk_compat_plain_naming,
    .metric = &fk_samples_metric,
    .read = read_packages,
};
