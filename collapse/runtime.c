#include "collapse/runtime.h"

#include "profile/sample_type.h"

fk_node_id fk_or_no_stack(fk_builder *builder, fk_node_id node)
{
    if (node != FK_ROOT)
        return node;
    fk_push_frame(builder, FK_NO_STACK_NAME);
    return fk_take_frames(builder, FK_ROOT);
}

static const fk_metric_info running = {"samples", "samples", .is_default = true,
                                       .counts_samples = true};
static const fk_metric_info wall = {"wall", "samples", FK_RUNNING_OR_WAITING,
                                    .counts_samples = true};

bool fk_add_wall_metrics(fk_builder *builder)
{
    fk_add_metric(builder, &running);
    fk_add_metric(builder, &wall);
    return fk_wants_metric(builder, &wall);
}

void fk_add_wall_count(fk_builder *builder, fk_node_id node, fk_count count, bool is_running)
{
    builder->metric = 0;
    if (is_running)
        fk_add_count(builder, node, count);
    builder->metric = 1;
    if (fk_wants_metric(builder, &wall))
        fk_add_count(builder, node, count);
}

void fk_warn_of_no_counts(fk_reader *reader)
{
    if (fk_has_failed(reader) || !reader->records || reader->stacks.added)
        return;
    const fk_profile *profile = reader->stacks.profile;
    fk_buffer *others = fk_cleared(&reader->scratch);
    const char *wanted = NULL;
    for (size_t i = 0; i < profile->metrics.count; i++) {
        const fk_metric_info *info = &profile->metrics.items[i].info;
        if (fk_wants_metric(&reader->stacks, info))
            wanted = info->name;
        else
            fk_put_format(others, "%s%s", others->length ? ", " : "", info->name);
    }
    if (wanted && others->length)
        fk_reader_remark(reader, "it has no counts of %s; --metric also takes %s", wanted,
                         fk_buffer_string(others));
    else if (wanted || !reader->stacks.request->metric) /* a missing --metric is an error later */
        fk_reader_warn(reader, FK_FEW_SAMPLES, "it has no samples");
}

void fk_warn_of_other_units(fk_reader *reader)
{
    const fk_profile *profile = reader->stacks.profile;
    const fk_request *request = reader->stacks.request;
    if (fk_has_failed(reader) || request->metric || request->metrics == FK_ALL_METRICS)
        return;
    const char *shown = NULL;
    for (size_t i = 0; i < profile->metrics.count; i++) {
        const fk_metric *metric = &profile->metrics.items[i];
        if (metric->info.is_default && !shown)
            shown = metric->info.name;
        else if (metric->info.is_default && metric->column.total)
            fk_reader_remark(reader, "part of it counts %s, not %s; see that with --metric %s",
                             metric->info.name, shown, metric->info.name);
    }
}

int64_t fk_time_from(fk_count number, uint64_t nanoseconds)
{
    fk_count size = (fk_multiply_count(fk_count_abs(number), nanoseconds) + FK_ONE / 2) / FK_ONE;
    return size >= FK_MAX_TIME ? FK_NO_TIME : (int64_t)(number < 0 ? -size : size);
}

int64_t fk_time_after(int64_t time, int64_t delta)
{
    bool is_known = time != FK_NO_TIME && delta != FK_NO_TIME && llabs(time + delta) < FK_MAX_TIME;
    return is_known ? time + delta : FK_NO_TIME;
}
