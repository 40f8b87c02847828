/* The registry of methods, problem families and back ends. */
#ifndef THRONG_LIB_CONTEXT_H
#define THRONG_LIB_CONTEXT_H

#include <throng/backend.h>

/* A registered descriptor: our own copy, with the fields that its author did not know zeroed. */
typedef struct registered {
    throng_category category;
    throng_entry entry;
    union {
        throng_method method;
        throng_family family;
        throng_backend backend;
    };
    char all_kinds[256]; /* the entry's, for a method that defers */
    bool is_built_in;
    struct registered *older;
} registered;

typedef throng_status plugin_entry(const throng_host *host, throng_context *context);

void retain_context(throng_context *context);

throng_status add_registered(throng_context *context, const registered *item);

/* Runs a plugin's entry point. If that fails, nothing of it stays registered. */
throng_status run_plugin(throng_context *context, plugin_entry *entry);

/* Ignores letter case. The error for an unknown name lists the known ones. */
throng_status find_registered(throng_context *context, throng_category category, const char *name,
                              const registered **item);
throng_status find_backend(throng_context *context, const char *name,
                           const throng_backend **backend);

/* Each of these may be NULL. */
const throng_method *default_method(throng_context *context, const char *kind,
                                    const throng_problem_type *type);
/* Whether a registered method lists a kind, and means `type` by it, if that is given. */
bool searches_kind(const throng_method *method, const char *kind, const throng_problem_type *type);
const throng_problem_type *find_type(throng_context *context, const char *name);
const throng_family *family_at(throng_context *context, int index);

#endif
