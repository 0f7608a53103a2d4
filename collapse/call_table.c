#include "collapse/call_table.h"

#include "collapse/runtime.h"

#include <inttypes.h>

void fk_call_table_free(fk_call_table *calls)
{
    free(calls->rows.items);
    free(calls->rows_by_id.items);
    free(calls->pending.items);
    fk_ids_free(&calls->ids);
}

uint32_t fk_add_call(fk_call_table *calls, uint32_t frame, uint32_t caller, uint64_t byte)
{
    if (calls->rows.count == FK_NO_CALL)
        fk_out_of_memory();
    FK_PUSH(calls->rows, (fk_call_row){byte, frame, caller});
    return (uint32_t)calls->rows.count - 1;
}

void fk_identify_call(fk_call_table *calls, uint32_t row, uint64_t id)
{
    if (fk_add_id(&calls->ids, id))
        FK_PUSH(calls->rows_by_id, row);
    else if (!calls->gaps)
        fk_json_fail_at(calls->json, calls->rows.items[row].byte, "two nodes have the id %" PRId64,
                        (int64_t)id);
}

uint32_t fk_call_with_id(fk_call_table *calls, uint64_t id, uint64_t byte)
{
    size_t number = fk_find_id(&calls->ids, id);
    if (number != FK_NOWHERE)
        return calls->rows_by_id.items[number];
    if (!calls->gaps) {
        fk_json_fail_at(calls->json, byte, "there is no node %" PRId64, (int64_t)id);
        return FK_NO_CALL;
    }
    ++*calls->gaps;
    fk_name unknown = fk_text_frame(calls->builder, FK_TEXT("[unknown]"));
    uint32_t row = fk_add_call(calls, unknown, FK_NO_CALL, byte);
    fk_identify_call(calls, row, id);
    return row;
}

void fk_set_caller(fk_call_table *calls, uint32_t row, uint32_t caller)
{
    if (row == FK_NO_CALL)
        return;
    fk_call_row *call = &calls->rows.items[row];
    if (call->caller != FK_NO_CALL && call->caller != caller)
        fk_json_fail_at(calls->json, call->byte, "a node has two parents");
    call->caller = caller;
}

/* Sets `pending` to the rows from `row` outwards that lack a node. Gives the first that has one. */
static uint32_t find_pending(fk_call_table *calls, uint32_t row)
{
    for (calls->pending.count = 0; row != FK_NO_CALL; row = calls->rows.items[row].caller) {
        const fk_call_row *call = &calls->rows.items[row];
        if (call->depth_plus_one)
            break;
        if (calls->pending.count == calls->rows.count) {
            fk_json_fail_at(calls->json, call->byte, "a call is its own caller, in a cycle");
            break;
        }
        FK_PUSH(calls->pending, row);
    }
    return row;
}

fk_node_id fk_call_node(fk_call_table *calls, uint32_t row)
{
    fk_builder *builder = calls->builder;
    if (calls->json->status || builder->failure)
        return FK_ROOT;
    uint32_t known = find_pending(calls, row);
    fk_node_id node = known == FK_NO_CALL ? FK_ROOT : calls->rows.items[known].node;
    size_t depth = known == FK_NO_CALL ? 0 : calls->rows.items[known].depth_plus_one - 1;
    while (calls->pending.count && !calls->json->status && !builder->failure) {
        fk_call_row *call = &calls->rows.items[calls->pending.items[--calls->pending.count]];
        if (calls->push_frames)
            calls->push_frames(calls->context, call->frame);
        else if (call->frame != FK_NO_NAME)
            fk_push_name(builder, call->frame);
        fk_check_depth(builder, depth += builder->frames.count);
        node = fk_take_frames(builder, node);
        *call = (fk_call_row){call->byte, call->frame, call->caller, node, (uint32_t)depth + 1};
    }
    return fk_or_no_stack(builder, node);
}
