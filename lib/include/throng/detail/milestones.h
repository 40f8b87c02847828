/* Notes the first evaluation to reach each milestone. A generation's evaluations come in any order,
 * so they compete for the slot, and the one with the lowest number is left in it. */
#ifndef THRONG_DETAIL_MILESTONES_H
#define THRONG_DETAIL_MILESTONES_H

#include <throng/method.h>

/* While a slot's cost is being written, it holds the negative of its evaluation. */
THRONG_FUNCTION void throng_compete_for_slot(throng_trace_slot *slot, int64_t evaluation,
                                             double cost)
{
    for (int64_t holder = 0; holder == 0 || holder > evaluation;) {
        const int64_t found = throng_replace_if(&slot->evaluation, holder, -evaluation);
        if (found == holder) {
            slot->cost = cost;
            throng_replace_if(&slot->evaluation, -evaluation, evaluation);
            holder = evaluation;
        } else {
            holder = found < 0 ? -found : found;
        }
    }
}

/* For one thread. `place` counts from 0 among the evaluations that the run's record lacks. */
THRONG_FUNCTION void throng_note_milestones(const throng_search *search, int place, double cost)
{
    const throng_run *run = search->run_;
    if (!throng_has_milestones(search) || !(cost < run->best_cost))
        return;
    const double *milestones = search->milestones_;
    int reached = 0;
    for (int beyond = search->rules_->milestone_count; reached < beyond;) {
        const int middle = (reached + beyond) / 2;
        if (cost <= milestones[middle])
            reached = middle + 1;
        else
            beyond = middle;
    }
    while (reached-- > 0 && milestones[reached] < run->best_cost)
        throng_compete_for_slot(&search->trace_[reached],
                                run->evaluations + run->charged + place + 1, cost);
}

#endif
