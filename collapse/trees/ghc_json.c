/* {"cost_centres": [{"id", "label", "module", "src_loc"}, ...],
 *  "profile": {"id", "ticks", "alloc", "children": [...]}} */
#include "collapse/call_table.h"
#include "collapse/trees/ghc.h"

#include <inttypes.h>

const fk_metric_info fk_ghc_ticks = {"ticks", "samples", .countname = "ticks", .is_default = true,
                                     .counts_samples = true};
const fk_metric_info fk_ghc_bytes = {"bytes", "bytes", .unit = FK_BYTES, .colors = "mem"};

typedef struct cost {
    int64_t centre, amounts[2]; /* ticks and bytes */
} cost;

typedef struct document {
    fk_reader *reader;
    fk_json *json;
    fk_map centres; /* of fk_name, by id */
    fk_call_table calls;
    FK_ARRAY(cost) costs; /* one for each call */
} document;

fk_location fk_ghc_location(fk_text name, fk_text module, fk_text source)
{
    size_t drive = fk_starts_with(fk_tail(source, source.length > 0), ":\\") ? 2 : 0;
    size_t colon = fk_find_byte(fk_tail(source, drive), ':');
    if (colon == FK_NOWHERE)
        return (fk_location){{name}, .module = module};
    fk_text place = fk_tail(source, (colon += drive) + 1);
    fk_take_prefix(&place, "(");
    uint64_t line = 0;
    fk_parse_decimal(fk_take_while(&place, fk_is_digit), &line);
    return (fk_location){{name, .file = fk_head(source, colon), .first_line = (uint32_t)line},
                         (uint32_t)line,
                         .module = module};
}

static void read_centre(document *self)
{
    fk_builder *builder = &self->reader->stacks;
    fk_buffer label = {0}, module = {0}, source = {0};
    int64_t id = -1;
    FK_EACH_MEMBER(key, self->json) {
        fk_buffer *text = fk_is(key, "label")     ? &label
                          : fk_is(key, "module")  ? &module
                          : fk_is(key, "src_loc") ? &source
                                                  : NULL;
        if (text)
            fk_put(fk_cleared(text), fk_json_text(self->json));
        else if (fk_is(key, "id"))
            id = fk_json_integer(self->json, -1);
    }
    fk_buffer *name = fk_cleared(&self->reader->scratch);
    fk_put_format(name, "%s.%s", fk_buffer_string(&module), fk_buffer_string(&label));
    fk_location at =
        fk_ghc_location(fk_buffer_text(name), fk_buffer_text(&module), fk_buffer_text(&source));
    *FK_MAP_ENTRY(&self->centres, FK_KEY(id), fk_name) = fk_location_frame(builder, &at);
    fk_buffer_free(&label);
    fk_buffer_free(&module);
    fk_buffer_free(&source);
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by FK_MAX_NESTING
static void read_call(document *self, uint32_t caller)
{
    fk_json *json = self->json;
    uint32_t row = fk_add_call(&self->calls, FK_NO_NAME, caller, fk_json_position(json));
    cost own = {-1};
    FK_PUSH(self->costs, own);
    FK_EACH_MEMBER(key, json) {
        if (fk_is(key, "id"))
            own.centre = fk_json_integer(json, -1);
        else if (fk_is(key, "ticks"))
            own.amounts[0] = fk_json_integer(json, 0);
        else if (fk_is(key, "alloc"))
            own.amounts[1] = fk_json_integer(json, 0);
        else if (fk_is(key, "children"))
            FK_EACH_ITEM(i, json)
                read_call(self, row);
    }
    if (own.amounts[0] < 0 || own.amounts[1] < 0)
        fk_json_fail(json, "a cost is negative");
    self->costs.items[row] = own;
}

/* Callers come before their callees, so each has its name by the time that it is needed. */
static void add_costs(document *self)
{
    fk_builder *builder = &self->reader->stacks;
    size_t metrics[] = {fk_add_metric(builder, &fk_ghc_ticks),
                        fk_add_metric(builder, &fk_ghc_bytes)};
    for (uint32_t row = 0; row < self->costs.count && !self->json->status; row++) {
        const cost *own = &self->costs.items[row];
        const fk_name *name = FK_MAP_FIND(&self->centres, FK_KEY(own->centre), fk_name);
        if (!name) {
            fk_json_fail_at(self->json, self->calls.rows.items[row].byte,
                            "there is no cost centre %" PRId64, own->centre);
            return;
        }
        self->calls.rows.items[row].frame = *name;
        self->reader->records++;
        for (size_t i = 0; i < FK_COUNT_OF(metrics); i++) {
            builder->metric = metrics[i];
            if (own->amounts[i])
                fk_add_count(builder, fk_call_node(&self->calls, row),
                             fk_whole((uint64_t)own->amounts[i]));
        }
    }
}

void fk_ghc_read_json(void *context, fk_json *json)
{
    fk_reader *reader = context;
    document self = {reader, json, .calls = {&reader->stacks, json}};
    FK_EACH_MEMBER(key, json) {
        if (fk_is(key, "profile"))
            read_call(&self, FK_NO_CALL);
        else if (fk_is(key, "cost_centres"))
            FK_EACH_ITEM(i, json)
                read_centre(&self);
    }
    add_costs(&self);
    fk_map_free(&self.centres);
    fk_call_table_free(&self.calls);
    free(self.costs.items);
}
