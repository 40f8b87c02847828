/* Saves one search, with copies of its inputs, in a folder that has been claimed. */
#ifndef CLI_RESULT_WRITER_H
#define CLI_RESULT_WRITER_H

#include "../folders/result_folder.h"
#include "report.h"

exit_status save_result_folder(const result_folder *folder, const arguments *args,
                               const ended_search *search);

#endif
