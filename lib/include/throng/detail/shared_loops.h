/* What the rewritten loops of an objective call. It follows the user's own text. */
#ifndef THRONG_DETAIL_SHARED_LOOPS_H
#define THRONG_DETAIL_SHARED_LOOPS_H

/* On a GPU, gpu/kernels/spread.cuh has defined all this. */
#ifndef __CUDACC_RTC__

#include <throng/detail/simd_maths.h>

#ifndef __clang__ /* gcc gives it for the unreachable end of a loop that it has vectorised */
#pragma GCC diagnostic ignored "-Waggressive-loop-optimizations"
#endif

/* ---- Threads ---- */

#ifdef _OPENMP
/* How many one evaluation may use. The back end points it at its own count. */
static const int *throng_threads;
#define THRONG_HAS_THREADS
#endif

/* As tasks, for those of the back end's threads that have no point of their own. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared */
#define THRONG_EACH_CHUNK_ON_THREADS(chunk, count)                                                 \
    _Pragma("omp taskloop default(shared) num_tasks(*throng_threads) if(*throng_threads > 1)")     \
    for (int chunk = 0; chunk < (count); chunk++)
/* NOLINTEND(bugprone-macro-parentheses) */

THRONG_FUNCTION long throng_chunk_size(long iterations, long chunks, long multiple)
{
    return (iterations + chunks * multiple - 1) / (chunks * multiple) * multiple;
}

THRONG_FUNCTION long throng_earlier(long a, long b)
{
    return a < b ? a : b;
}

/* ---- A GPU's, for the front end to read them by ---- */

int throng_way(int width, int body_width);
void throng_meet_team(int width);
double throng_combine(int width, int body_width, int kind, double part);
int throng_block_of_point(void);
int throng_blocks_of_point(void);
void throng_post(int slot, int chunk, double part);
void throng_meet_blocks(void);
double throng_gather_chunks(int slot, int chunks, int kind, double identity);
void *throng_team_memory(long offset);
void *throng_allocate_for_team(long offset, long cleared_bytes);
void throng_copy_to_team(long offset, const void *from, long bytes);

#endif

#endif
