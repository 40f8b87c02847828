/* No path leads around a chance gap in a line or a thin band, so the depth of a pass says little
 * there. This looks at the points on its two sides instead. */
#ifndef CLUSTERS_LINES_H
#define CLUSTERS_LINES_H

#include "basins.h"
#include "distinct.h"

/* Call release_line_judge whatever the outcome. */
typedef struct line_judge {
    const distinct_points *points;
    int32_t *links; /* on the host */
    int link_count;
    int32_t *visits, walks; /* the number of the last walk that came to each point */
    struct walk *sides;
    double *vectors;
    point_pair *breaks; /* ends of lines that face each other, with no link between them */
    int break_count;
} line_judge;

line_judge make_line_judge(throng_queue *queue, const neighbourhoods *graph, const density *widest,
                           const distinct_points *points);
void release_line_judge(line_judge *judge);

/* A link between two sets of basins, which `parents` holds as trees. */
typedef struct meeting {
    const landscape *land;
    int *parents;
    point_pair ends;
} meeting;

/* Whether both sides run across the link, as lines do that lie side by side. */
bool lie_side_by_side(line_judge *judge, meeting at);
/* Whether each goes on from the other's end, by a few points. */
bool lie_end_to_end(line_judge *judge, meeting at);

typedef enum dip_verdict {
    DIP_IN_NO_LINE,
    DIP_BESIDE_FEW, /* a side has too few points to tell */
    DIP_BY_CHANCE,
    DIP_BEYOND_CHANCE
} dip_verdict;

/* Whether they form one line by any number of points, and chance may have thinned it as much. */
dip_verdict judge_dip(line_judge *judge, meeting at);

#endif
