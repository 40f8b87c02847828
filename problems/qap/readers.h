#ifndef QAP_READERS_H
#define QAP_READERS_H

#include <throng/plugin.h>

throng_status read_qaplib(const throng_input *input, throng_problem **problem);
/* A square table of flows, and the one of the option `distances`. */
throng_status read_flows_and_distances(throng_input *input, throng_problem **problem);

#endif
