/* One pass over many independent items, such as a table's rows, on several threads. */
#ifndef THRONG_SUPPORT_SPANS_H
#define THRONG_SUPPORT_SPANS_H

#include <throng/throng.h>

/* Does the items from `first` up to `end`, and returns the one that it stopped at, or else `end`.
 */
typedef int throng_span_work(void *subject, int first, int end);

/* The same, in spans of `span` items. Those after the item that it returns may have been done too.
 * It takes no more threads than OpenMP's default, and they end with the call. */
THRONG_API int throng_share_spans(int first, int end, int span, throng_span_work *work,
                                  void *subject);

#endif
