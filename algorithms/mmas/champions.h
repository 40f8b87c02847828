/* The part of mmas on the host: a deep search of the colonies' best tours. */
#ifndef MMAS_CHAMPIONS_H
#define MMAS_CHAMPIONS_H

#include <throng/plugin.h>

/* Of the state array. */
size_t mmas_champions_bytes(const throng_shape *shape);

/* A budget that leaves the deep search some seconds. */
double mmas_deep_budget(const throng_shape *shape);

int mmas_ask_champions(throng_host_search *search, double *row);

#endif
