/* The names in a result folder, for its writers and its reader. See docs/formats.md. */
#ifndef CLI_RESULT_FORMAT_H
#define CLI_RESULT_FORMAT_H

#define RESULT_FORMAT "throng-results"
/* Rises only when an older reader would misread. New keys, columns and files do not count. */
enum { RESULT_FORMAT_VERSION = 1 };

#define MANIFEST_FILE "manifest.json"
#define RUNS_FILE "runs.csv"
#define TRACE_FILE "trace.csv"
#define POINTS_FILE "points.csv"
#define COMMAND_FILE "command.json"
#define CHECKPOINT_FILE "checkpoint"

/* Of a suite. */
#define SOLUTIONS_FILE "solutions.csv"
#define SUMMARY_FILE "summary.csv"
#define JOURNAL_FILE "journal.jsonl"
#define INSTANCES_FOLDER "instances"

#endif
