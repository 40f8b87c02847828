/* The parts of a manifest that every kind of result folder has. */
#ifndef CLI_MANIFEST_H
#define CLI_MANIFEST_H

#include "../base/flags.h"
#include "../base/json.h"

/* The format, the version and the command line. It is in the pool. */
json_t *new_manifest(const arguments *args);

/* Adds how a search ran: its algorithm, every option in force, and the hardware. */
void put_settings(json_t *entry, throng_context *context, throng_solver *solver,
                  const throng_result *result);

json_t *words_json(const throng_list *words);

#endif
