#include "context.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "builtins.h"
#include "cpu/backend.h"
#include "error.h"
#include "plugin.h"
#include "text.h"

typedef struct node {
    registered item; /* first, so that a pointer to it is one to the node */
    bool built_in;
    const struct node *successor; /* a plugin's item that has taken its name */
    struct node *next;
} node;

struct throng_context {
    atomic_int references;
    pthread_mutex_t lock; /* recursive: a plugin registers while it is being loaded */
    node *first;
    node **end;
    bool has_built_ins;
};

static const char *const category_names[] = {
    [THRONG_ALGORITHMS] = "algorithm",
    [THRONG_PROBLEMS] = "problem",
    [THRONG_BACKENDS] = "back end",
};

const char *throng_version(void)
{
    return THRONG_VERSION;
}

throng_status throng_context_create(throng_context **context)
{
    if (!context)
        return fail_null();
    throng_context *created = *context = calloc(1, sizeof *created);
    if (!created)
        return fail_memory();
    atomic_init(&created->references, 1);
    created->lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    created->end = &created->first;

    throng_status status = host_table.add_backend(created, &cpu_backend);
    for (plugin_entry *const *entry = builtin_plugins; *entry && status == THRONG_OK; entry++)
        status = run_plugin(created, *entry);
    for (node *at = created->first; at; at = at->next)
        at->built_in = at->item.category != THRONG_BACKENDS;
    created->has_built_ins = true;
    if (status != THRONG_OK) {
        throng_context_free(created);
        *context = NULL;
    }
    return status;
}

static void drop_from(throng_context *context, node **link)
{
    while (*link) {
        node *dropped = *link;
        *link = dropped->next;
        for (node *at = context->first; at; at = at->next)
            at->successor = at->successor == dropped ? NULL : at->successor;
        free(dropped);
    }
    context->end = link;
}

void retain_context(throng_context *context)
{
    atomic_fetch_add(&context->references, 1);
}

bool is_adding_built_ins(const throng_context *context)
{
    return !context->has_built_ins;
}

void throng_context_free(throng_context *context)
{
    if (!context || atomic_fetch_sub(&context->references, 1) > 1)
        return;
    drop_from(context, &context->first);
    pthread_mutex_destroy(&context->lock);
    free(context);
}

/* Item `index` among those of a category that have the given name, or any name if NULL. */
static registered *look_up(throng_context *context, throng_category category, const char *name,
                           int index)
{
    pthread_mutex_lock(&context->lock);
    node *at = context->first;
    for (; at; at = at->next)
        if (at->item.category == category && !at->successor &&
            (!name || same_name(at->item.entry.name, name)) && index-- == 0)
            break;
    pthread_mutex_unlock(&context->lock);
    return at ? &at->item : NULL;
}

/* A plugin may take a built-in name, so that a later release's new methods cannot lock it out. */
throng_status add_registered(throng_context *context, const registered *item)
{
    pthread_mutex_lock(&context->lock);
    throng_status status = THRONG_OK;
    node *added = NULL;
    node *namesake = (node *)look_up(context, item->category, item->entry.name, 0);
    if (namesake && !namesake->built_in) {
        status = fail(THRONG_ERROR_INPUT, "the %s '%s' is already registered",
                      category_names[item->category], item->entry.name);
    } else if ((added = calloc(1, sizeof *added))) {
        added->item = *item;
        if (namesake)
            namesake->successor = added;
        *context->end = added;
        context->end = &added->next;
    } else {
        status = fail_memory();
    }
    pthread_mutex_unlock(&context->lock);
    return status;
}

throng_status run_plugin(throng_context *context, plugin_entry *entry)
{
    pthread_mutex_lock(&context->lock);
    node **before = context->end;
    const throng_status status = entry(&host_table, context);
    if (status != THRONG_OK)
        drop_from(context, before);
    pthread_mutex_unlock(&context->lock);
    return status;
}

/* The CUDA back end is loaded on first mention, so that CPU jobs never pay for it. */
static throng_status need_cuda(throng_context *context)
{
    pthread_mutex_lock(&context->lock);
    const throng_status status =
        look_up(context, THRONG_BACKENDS, "cuda", 0) ? THRONG_OK : load_cuda_plugin(context);
    pthread_mutex_unlock(&context->lock);
    return status;
}

throng_status find_registered(throng_context *context, throng_category category, const char *name,
                              const registered **item)
{
    if (category == THRONG_BACKENDS && same_name(name, "cuda"))
        TRY(need_cuda(context));
    if ((*item = look_up(context, category, name, 0)))
        return THRONG_OK;

    const throng_entry *known = throng_context_entry(context, category, 0);
    set_error(THRONG_ERROR_INPUT, "unknown %s '%s'; known: %s", category_names[category], name,
              known ? known->name : "none");
    for (int i = 1; (known = throng_context_entry(context, category, i)); i++)
        set_error(THRONG_ERROR_INPUT, "%s, %s", throng_last_error(), known->name);
    return THRONG_ERROR_INPUT;
}

throng_status find_backend(throng_context *context, const char *name,
                           const throng_backend **backend)
{
    const registered *item = NULL;
    TRY(find_registered(context, THRONG_BACKENDS, name, &item));
    *backend = &item->backend;
    return THRONG_OK;
}

throng_status find_default_method(throng_context *context, const char *kind,
                                  const registered **item)
{
    *item = NULL;
    const registered *candidate = NULL;
    for (int i = 0; (candidate = look_up(context, THRONG_ALGORITHMS, NULL, i)); i++)
        if (is_among(kind, candidate->method.kind) &&
            (!*item || candidate->method.priority > (*item)->method.priority))
            *item = candidate;
    return *item ? THRONG_OK : fail(THRONG_ERROR_INPUT, "no %s algorithm is registered", kind);
}

const throng_family *family_at(throng_context *context, int index)
{
    const registered *item = look_up(context, THRONG_PROBLEMS, NULL, index);
    return item ? &item->family : NULL;
}

throng_status find_family_of_kind(throng_context *context, const char *kind,
                                  const throng_family **family)
{
    for (int i = 0; (*family = family_at(context, i)); i++)
        if (same_name((*family)->kind, kind))
            return THRONG_OK;
    return fail(THRONG_ERROR_INPUT, "no family of the kind '%s' is registered", kind);
}

const throng_entry *throng_context_entry(throng_context *context, throng_category category,
                                         int index)
{
    if (!context || index < 0)
        return NULL;
    if (category == THRONG_BACKENDS && index == 0)
        need_cuda(context); /* a build without it just lists one fewer */
    const registered *item = look_up(context, category, NULL, index);
    return item ? &item->entry : NULL;
}

throng_status throng_context_describe(throng_context *context, const char *backend, int device,
                                      char *text, size_t size)
{
    if (!context || !backend || !text)
        return fail_null();
    const throng_backend *found = NULL;
    TRY(find_backend(context, backend, &found));
    return found->describe(&host_table, device, text, size);
}
