/* heaptrack's recordings, file versions 0 to 3. */
#include "collapse/heaptrack/heaptrack.h"

#include "collapse/format.h"

typedef struct heaptrack_state {
    int cost; /* an ht_cost plus 1, or 0 */
    bool full_templates, no_builtin, no_embedded;
    fk_strings suppression_files;
    fk_suppressions suppressions;
} heaptrack_state;

static const fk_metric_info costs[HT_COST_COUNT] = {
    {"peak", "bytes", FK_HELD_AT_PEAK, .unit = FK_BYTES, .title = "heaptrack: peak memory"},
    {"leaked", "bytes", FK_LEAKED, .unit = FK_BYTES, .title = "heaptrack: leaked memory"},
    {"allocations", "allocations", FK_ALLOCATED, .countname = "allocations",
     .title = "heaptrack: allocations"},
    {"temporary", "allocations", FK_ALLOCATED, .countname = "allocations",
     .title = "heaptrack: temporary allocations"},
};

static bool begin_heaptrack(void *opaque, const fk_run *unused, fk_log *log)
{
    (void)unused;
    /* What libc and GLib allocate once and keep. heaptrack leaves out the same. */
    static const char *const builtin[] = {"leak:__nss_module_allocate", "leak:__gconv_read_conf",
                                          "leak:__new_exitfn",          "leak:tzset_internal",
                                          "leak:dl_open_worker",        "leak:g_main_context_new",
                                          "leak:g_thread_self"};
    heaptrack_state *state = opaque;
    for (size_t i = 0; i < FK_COUNT_OF(builtin) && !state->no_builtin; i++)
        fk_add_suppression(&state->suppressions, fk_text_of(builtin[i]));
    for (size_t i = 0; i < state->suppression_files.count; i++)
        if (!fk_read_suppressions(&state->suppressions, state->suppression_files.items[i], log))
            return false;
    return true;
}

/* For each address, whether its module or one of its functions or files is suppressed. */
static bool *suppressed_addresses(const heaptrack_state *state, const ht_recording *recording)
{
    bool *strings = fk_alloc(recording->strings.count, sizeof *strings);
    for (size_t i = 0; i < recording->strings.count; i++)
        strings[i] = fk_is_suppressed(&state->suppressions, recording->strings.items[i]) ||
                     (!state->no_embedded &&
                      fk_is_suppressed(&recording->embedded, recording->strings.items[i]));

    bool *addresses = fk_alloc(recording->addresses.count, sizeof *addresses);
    for (size_t i = 0; i < recording->addresses.count; i++) {
        const ht_address *address = &recording->addresses.items[i];
        addresses[i] = strings[address->module];
        for (uint32_t n = 0; n < address->call_count; n++) {
            ht_call call = recording->calls.items[address->first_call + n];
            addresses[i] |= strings[call.function] || strings[call.file];
        }
    }
    free(strings);
    return addresses;
}

/* Clears the leaks of sites with a suppressed frame anywhere below them, and returns their sum. */
static fk_count suppress_leaks(const heaptrack_state *state, ht_recording *recording)
{
    bool *addresses = suppressed_addresses(state, recording);
    bool *traces = fk_alloc_zeroed(recording->traces.count, sizeof *traces);
    for (size_t i = 1; i < recording->traces.count; i++)
        traces[i] = addresses[recording->traces.items[i].address] ||
                    traces[recording->traces.items[i].parent];

    fk_count suppressed = 0;
    for (size_t i = 0; i < recording->sites.count; i++) {
        ht_site *site = &recording->sites.items[i];
        if (traces[site->trace]) {
            suppressed += FK_MAX(site->costs[HT_LEAKED], 0);
            site->costs[HT_LEAKED] = 0;
        }
    }
    free(addresses);
    free(traces);
    return suppressed;
}

/* `amount` is a plain integer. */
static void put_figure(fk_buffer *out, const char *name, fk_count amount, bool is_bytes)
{
    fk_put_format(out, "%s ", name);
    fk_put_unsigned(out, (uint64_t)FK_MIN(amount, INT64_MAX));
    if (is_bytes)
        fk_put_string(out, " bytes");
    if (is_bytes && amount >= 1024) {
        fk_put_string(out, " (");
        fk_put_quantity(out, (double)amount, FK_BYTES);
        fk_put_byte(out, ')');
    }
}

static void report_totals(fk_reader *reader, const ht_recording *recording, fk_count suppressed)
{
    static const char *const names[HT_COST_COUNT] = {"peak", ", leaked", ", allocations",
                                                     ", temporary"};
    fk_buffer *line = fk_cleared(&reader->scratch);
    for (ht_cost cost = HT_PEAK; cost < HT_COST_COUNT; cost++) {
        fk_count sum = 0;
        for (size_t i = 0; i < recording->sites.count; i++)
            sum += FK_MAX(recording->sites.items[i].costs[cost], 0);
        put_figure(line, names[cost], sum, cost <= HT_LEAKED);
    }
    if (suppressed)
        put_figure(line, "; suppressed leaks", suppressed, true);
    fk_reader_remark(reader, "%s", fk_buffer_string(line));
}

/* Gives FK_NOWHERE for each that is not wanted. Returns whether times are of use for one of them.
 */
static bool add_metrics(fk_reader *reader, size_t metrics[HT_COST_COUNT])
{
    const heaptrack_state *state = reader->state;
    const fk_request *request = reader->stacks.request;
    bool adds_up = request->samples == FK_ALL_SAMPLES;
    for (int cost = HT_PEAK; cost < HT_COST_COUNT; cost++) {
        fk_metric_info info = costs[cost];
        info.colors = "mem";
        info.is_exact = true;
        info.is_default = cost + 1 == FK_MAX(state->cost, 1);
        size_t number = fk_add_metric(&reader->stacks, &info);
        metrics[cost] = fk_wants_metric(&reader->stacks, &info) ? number : FK_NOWHERE;
        if (request->metric ? fk_asks_for_metric(request, info.name) : info.is_default)
            adds_up |= !fk_is_level(&info);
    }
    return adds_up;
}

static void read_heaptrack(fk_reader *reader)
{
    const heaptrack_state *state = reader->state;
    size_t metrics[HT_COST_COUNT];
    bool adds_up = add_metrics(reader, metrics);
    ht_recording recording;
    fk_heaptrack_read_recording(reader, &recording, adds_up && fk_wants_times(&reader->stacks));
    if (!fk_has_failed(reader) && reader->records) {
        fk_count suppressed = suppress_leaks(state, &recording);
        if (reader->stacks.request->metrics != FK_ALL_METRICS)
            report_totals(reader, &recording, suppressed);
        reader->stacks.naming.keeps_templates = state->full_templates;
        fk_heaptrack_add_stacks(reader, &recording, metrics);
    }
    fk_heaptrack_free(&recording);
}

static bool recognise_heaptrack(fk_text head)
{
    fk_text first = head;
    first = fk_take_line(&first);
    bool has_version =
        fk_take_prefix(&first, "v ") && fk_take_while(&first, fk_is_hex_digit).length == 5;
    bool has_address = false, has_trace = false;
    for (int lines = 0; lines < 1000 && fk_has_byte(head, '\n'); lines++) {
        fk_text line = fk_take_line(&head);
        if (has_version && fk_starts_with(line, "X ")) /* any text may follow in the command */
            return true;
        if (line.length > 1 && line.data[0] != '#' && line.data[1] != ' ')
            return false;
        has_address |= fk_starts_with(line, "i ") && fk_count_byte(line, ' ') >= 2;
        has_trace |= fk_starts_with(line, "t ") && fk_count_byte(line, ' ') == 2;
    }
    return has_version || (has_address && has_trace);
}

static void release_heaptrack(void *opaque)
{
    heaptrack_state *state = opaque;
    free(state->suppression_files.items);
    fk_suppressions_free(&state->suppressions);
}

#define FIELD(name) offsetof(heaptrack_state, name)
#define COSTS "peak|leaked|allocations|temporary"

static const fk_option options[] = {
    {"cost", FK_CHOICE, FIELD(cost), COSTS,
     "what to count (default: peak, the bytes held when the heap was largest)", FK_SELECTS},
    {"flamegraph-cost-type", FK_CHOICE, FIELD(cost), COSTS,
     "the same, as heaptrack_print spells it", FK_SELECTS},
    {"full-templates", FK_FLAG, FIELD(full_templates), NULL, "keep the arguments of C++ templates"},
    {"suppressions", FK_STRINGS, FIELD(suppression_files), "FILE",
     "leave out the leaks that its leak:PATTERN lines match"},
    {"disable-builtin-suppressions", FK_FLAG, FIELD(no_builtin), NULL,
     "keep the known leaks of libc and GLib"},
    {"disable-embedded-suppressions", FK_FLAG, FIELD(no_embedded), NULL,
     "keep the leaks that the program itself suppresses"},
    {0},
};

const fk_format fk_heaptrack_format = {
    .summary = "a heaptrack recording",
    .example = "heaptrack -o heap ./program\n"
               "stackcollapse-heaptrack --cost peak heap.zst | flamegraph --colors mem --unit "
               "bytes > heap.svg",
    .how_to_get_lines = "build with debug information (-g), and record again",
    .state_size = sizeof(heaptrack_state),
    .options = options,
    .naming = &fk_heaptrack_naming,
    .compat_naming = &fk_compat_heaptrack_naming,
    .recognise = recognise_heaptrack,
    .begin = begin_heaptrack,
    .read = read_heaptrack,
    .release = release_heaptrack,
    .survives_cut = true,
};
