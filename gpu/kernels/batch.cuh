/* What a scoring kernel needs to know of its batch. It scores the live rows within rows_to_score.
 * A row's point is THRONG_DIM doubles of arguments.points, and its value the first of its
 * numbers_per_row doubles of arguments.values. Other rows hold points that no objective may see. */
#pragma once

namespace throng::cuda
{

constexpr int numbers_per_row =
    1 + (THRONG_JUDGES          ? values_after_a_key
         : THRONG_WITH_GRADIENT ? THRONG_DIM
                                : THRONG_FURTHER_VALUES + THRONG_CONSTRAINTS);

struct row_range {
    int64_t first, end;
};

/* The end of the live rows of the run that `row` belongs to. */
THRONG_FUNCTION int64_t end_of_live_rows(const throng_arguments &arguments, int64_t row)
{
    if (!arguments.run_rows)
        return arguments.slice_end;
    const int64_t run = row / arguments.run_rows;
    const int batch_size = arguments.runs[run].batch_size;
    return run * arguments.run_rows +
           (arguments.runs[run].stop == THRONG_RUN_ACTIVE ? batch_size : 0);
}

/* The same for every thread, and empty unless first < end. With one run, all of it is live. */
THRONG_FUNCTION row_range rows_to_score(const throng_arguments &arguments)
{
    return {arguments.slice_first,
            min(arguments.slice_end, end_of_live_rows(arguments, arguments.slice_end - 1))};
}

THRONG_FUNCTION bool is_live(const throng_arguments &arguments, int64_t row)
{
    return row < end_of_live_rows(arguments, row);
}

} // namespace throng::cuda
