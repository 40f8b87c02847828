/* What a problem learns of a user's source once it has a solver. */
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../hash.h"
#include "../source/entries.h"
#include "problem.h"

static const char *companion_of(const throng_problem *problem)
{
    return permutes(problem) ? "swap_delta" : "objective_gradient";
}

static uint64_t hash_number(uint64_t hash, uint64_t number)
{
    return hash_more(hash, &number, sizeof number);
}

/* A library outside the project's own folders is the system's, and counts by its name. */
static uint64_t hash_library(const throng_project *project, const char *name)
{
    for (char **word = project->link_words; *word; word++)
        for (int is_archive = 0; strncmp(*word, "-L", 2) == 0 && is_archive < 2; is_archive++) {
            char *path = *name == ':' ? throng_format("%s/%s", *word + 2, name + 1)
                                      : throng_format("%s/lib%s.%s", *word + 2, name,
                                                      is_archive ? "a" : "so");
            const uint64_t hash = path ? hash_file(path) : EMPTY_HASH;
            free(path);
            if (hash != EMPTY_HASH)
                return hash;
        }
    return hash_bytes(name, strlen(name));
}

/* Checkpoints keep this. It has no path in it, so that a project may move. */
static uint64_t digest_project(const throng_project *project, const flat_source *flats)
{
    uint64_t hash = EMPTY_HASH;
    for (const flat_source *flat = flats; flat && flat->text; flat++)
        hash = hash_number(hash, flat->files_digest);
    for (char **macro = project->macros; macro && *macro; macro++)
        hash = hash_more(hash, *macro, strlen(*macro) + 1);
    for (char **word = project->link_words; word && *word; word++)
        if (strncmp(*word, "-L", 2) != 0)
            hash = hash_number(hash,
                               **word == '-' ? hash_library(project, *word + 2) : hash_file(*word));
    return hash;
}

static void take_entries(throng_problem *problem, const source_memo *memo, entry_places places,
                         entry_knowledge knowledge)
{
    throng_objective *objective = &problem->objective;
    throng_project *project = (throng_project *)objective->project;
    project->objective_place = places.objective;
    project->companion_place = places.companion;
    project->digest = digest_project(project, memo->flats[false]);
    const bool has_companion = places.companion != THRONG_NOWHERE;
    objective->has_swap_delta = has_companion && permutes(problem);
    objective->has_gradient = has_companion && !permutes(problem);
    problem->entries = knowledge;
}

static throng_status learn(throng_problem *problem, source_memo *memo)
{
    entry_places places;
    TRY(find_entries(memo, &problem->objective, companion_of(problem), &places));
    take_entries(problem, memo, places, ENTRIES_FOUND);
    return THRONG_OK;
}

throng_status learn_entries(throng_problem *problem, source_memo *memo)
{
    if (!problem->objective.project)
        return THRONG_OK;
    pthread_mutex_lock(&problem->entries_lock);
    const bool is_alone = atomic_load(&problem->references) == 2;
    throng_status status =
        is_alone || problem->entries == ENTRIES_UNKNOWN ? learn(problem, memo) : THRONG_OK;
    if (status == THRONG_ERROR_STOPPED) {
        if (problem->entries == ENTRIES_UNKNOWN)
            take_entries(problem, memo, guess_entries(&problem->objective, companion_of(problem)),
                         ENTRIES_GUESSED);
        problem->entries = ENTRIES_GUESSED;
        status = THRONG_OK;
    }
    pthread_mutex_unlock(&problem->entries_lock);
    return status;
}

throng_status confirm_entries(throng_problem *problem, source_memo *memo)
{
    const throng_project *project = problem->objective.project;
    if (!project)
        return THRONG_OK;
    pthread_mutex_lock(&problem->entries_lock);
    const bool had_companion = project->companion_place != THRONG_NOWHERE;
    throng_status status = problem->entries == ENTRIES_FOUND ? THRONG_OK : learn(problem, memo);
    if (status == THRONG_OK && had_companion != (project->companion_place != THRONG_NOWHERE))
        status = fail(THRONG_ERROR_STOPPED,
                      "the compiler was too slow to tell whether %s defines %s; try again",
                      problem->objective.source.name, companion_of(problem));
    pthread_mutex_unlock(&problem->entries_lock);
    return status;
}
