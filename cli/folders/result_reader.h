/* Reads a result folder back. */
#ifndef CLI_RESULT_READER_H
#define CLI_RESULT_READER_H

#include "../base/flags.h"
#include "saved_results.h"

/* Refuses a manifest that is not ours, or is of a later format. */
exit_status check_format(const char *path, const json_t *manifest);

exit_status read_manifest(const char *path, saved_folder *folder); /* the file alone */
exit_status read_result_folder(const char *path, saved_folder *folder);

/* Whether a folder that was read has several objectives. The second adds its runs' fronts. */
bool has_fronts(const saved_folder *folder);
exit_status read_fronts(saved_folder *folder);

/* Whether all are from `throng bench`, with the same targets; and a refusal if not. */
bool have_same_targets(const folder_list *folders);
exit_status check_same_targets(const folder_list *folders);
/* Reads such folders. */
exit_status read_suite_folders(const throng_list *paths, folder_list *folders);

/* Whether a suite has runs left to make; and a note on standard error if so. */
bool is_unfinished(const saved_folder *folder);
void mention_if_unfinished(const saved_folder *folder);

/* Any JSON file of a result folder, or a fit's manifest, once its format is checked. */
exit_status read_document(const char *path, json_t **document);
exit_status read_fit_manifest(const char *path, json_t **manifest);

#endif
