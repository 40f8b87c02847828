/* The names in a result folder, for its writers and its reader. See docs/formats.md. */
#ifndef CLI_RESULT_FORMAT_H
#define CLI_RESULT_FORMAT_H

#define RESULT_FORMAT "throng-results"
/* Rises only when an older reader would misread. New keys, columns and files do not count. */
enum { RESULT_FORMAT_VERSION = 1 };

enum { MAX_RESULT_BYTES = 1920 << 20 }; /* of any one file */

#define MANIFEST_FILE "manifest.json"
#define RUNS_FILE "runs.csv"
#define TRACE_FILE "trace.csv"
#define FRONTS_FILE "fronts.csv"
#define POINTS_FILE "points.csv"
#define ROUTE_FILE "route.csv"
#define COMMAND_FILE "command.json"
#define CHECKPOINT_FILE "checkpoint"

/* Of a fit, whose folder is a format of its own. */
#define FIT_FORMAT "throng-fit"
enum { FIT_FORMAT_VERSION = 1 };
#define PARAMETERS_FILE "parameters.csv"
#define RESIDUALS_FILE "residuals.csv"
#define CURVES_FILE "curves.csv"

/* Of a suite. */
#define SOLUTIONS_FILE "solutions.csv"
#define SUMMARY_FILE "summary.csv"
#define JOURNAL_FILE "journal.jsonl"
#define INSTANCES_FOLDER "instances"

#endif
