/* The .cpuprofile and .heapprofile files of node, Deno and Chrome's DevTools. */
#include "collapse/format.h"
#include "collapse/json.h"
#include "collapse/runtime.h"
#include "collapse/v8/profile.h"

static const fk_metric_info heap_metric = {"bytes", "bytes", FK_HELD, .unit = FK_BYTES,
                                           .colors = "mem"};

static void read_profile(void *context, fk_json *json)
{
    fk_reader *reader = context;
    v8_profile profile = {0};
    FK_EACH_MEMBER(key, json)
        fk_v8_read_member(&profile, reader, json, key);
    fk_metric_info metric = profile.is_heap ? heap_metric : fk_samples_metric;
    fk_metric_info time = V8_TIME_METRIC("time");
    time.is_default = !profile.is_heap && fk_v8_is_timed(&profile);
    metric.is_default = !time.is_default;
    size_t time_metric = time.is_default ? fk_add_metric(&reader->stacks, &time) : FK_NOWHERE;
    if (profile.nodes.count) {
        reader->records++;
        reader->stacks.metric = fk_add_metric(&reader->stacks, &metric);
    }
    fk_call_table calls = {&reader->stacks, json};
    fk_v8_fold(&profile, &calls, time_metric);
    fk_call_table_free(&calls);
    fk_v8_free(&profile);
}

static void read_v8(fk_reader *reader)
{
    fk_read_json(reader, read_profile, reader);
    fk_warn_of_no_counts(reader);
}

const fk_format fk_v8_format = {
    .summary = "a V8 CPU or heap profile",
    .example = "node --cpu-prof --cpu-prof-name=app.cpuprofile app.js\n"
               "stackcollapse-v8 app.cpuprofile | flamegraph > cpu.svg",
    .json_keys = (const char *const[]){"nodes.callFrame", "head.callFrame", "head.functionName",
                                       "head.children", "timeDeltas", NULL},
    .how_to_get_lines = "only CPU profiles have them, such as that of node --cpu-prof",
    .naming = &fk_v8_naming,
    .read = read_v8,
};
