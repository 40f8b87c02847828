/* The names in a result folder, for its writer and its reader. See docs/formats.md. */
#ifndef CLI_RESULT_FORMAT_H
#define CLI_RESULT_FORMAT_H

#define RESULT_FORMAT "throng-results"
/* Rises only when an older reader would misread. New keys, columns and files do not count. */
enum { RESULT_FORMAT_VERSION = 1 };

#define MANIFEST_FILE "manifest.json"
#define RUNS_FILE "runs.csv"
#define TRACE_FILE "trace.csv"
#define POINTS_FILE "points.csv"

#endif
