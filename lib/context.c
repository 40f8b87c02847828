#include "context.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "builtins.h"
#include "plugin.h"

/* A context's items are a list, the newest first, so a name hides any older one. It ends in the
 * built-in ones, which all contexts share. */
struct throng_context {
    atomic_int references;
    pthread_mutex_t lock; /* for adding; recursive, since a plugin registers while it is loaded */
    _Atomic(registered *) newest;
};

#define NO_OWN_ITEMS                                                                               \
    {                                                                                              \
        .references = 1, .lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP                            \
    }
static throng_context built_in = NO_OWN_ITEMS;

static const char *const category_names[] = {
    [THRONG_ALGORITHMS] = "algorithm",
    [THRONG_PROBLEMS] = "problem",
    [THRONG_BACKENDS] = "back end",
};

const char *throng_version(void)
{
    return THRONG_VERSION;
}

static void register_once(void)
{
    run_plugin(&built_in, register_built_ins);
}

throng_status throng_context_create(throng_context **context)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!context)
        return fail_null();
    pthread_once(&once, register_once);
    if (!built_in.newest) {
        *context = NULL;
        return fail(THRONG_ERROR_MEMORY, "cannot register the built-in parts: %s",
                    throng_last_error());
    }
    if (!(*context = malloc(sizeof **context)))
        return fail_memory();
    **context = (throng_context)NO_OWN_ITEMS;
    atomic_init(&(*context)->newest, built_in.newest);
    return THRONG_OK;
}

static void drop_items_after(throng_context *context, const registered *kept)
{
    for (registered *dropped; (dropped = context->newest) != kept; free(dropped))
        context->newest = dropped->older;
}

void retain_context(throng_context *context)
{
    atomic_fetch_add(&context->references, 1);
}

void throng_context_free(throng_context *context)
{
    if (!context || atomic_fetch_sub(&context->references, 1) > 1)
        return;
    drop_items_after(context, built_in.newest);
    pthread_mutex_destroy(&context->lock);
    free(context);
}

static const registered *look_up(throng_context *context, throng_category category,
                                 const char *name)
{
    const registered *item = context->newest;
    while (item && (item->category != category || !throng_same_name(item->entry.name, name)))
        item = item->older;
    return item;
}

static bool is_listed(throng_context *context, throng_category category, const registered *item)
{
    return item->category == category && look_up(context, category, item->entry.name) == item;
}

/* In the order of their registration; NULL past the last one. */
static const registered *item_at(throng_context *context, throng_category category, int index)
{
    const registered *newest = context->newest;
    int newer = -index - 1;
    for (const registered *item = newest; item; item = item->older)
        newer += is_listed(context, category, item);
    for (const registered *item = newest; item && newer >= 0; item = item->older)
        if (is_listed(context, category, item) && newer-- == 0)
            return item;
    return NULL;
}

/* A plugin may take a built-in name, so that a later release's new methods cannot lock it out. */
throng_status add_registered(throng_context *context, const registered *item)
{
    pthread_mutex_lock(&context->lock);
    throng_status status = THRONG_OK;
    registered *added = NULL;
    const registered *namesake = look_up(context, item->category, item->entry.name);
    if (namesake && (!namesake->is_built_in || item->category == THRONG_BACKENDS)) {
        status = fail(THRONG_ERROR_INPUT, "the %s '%s' is already registered",
                      category_names[item->category], item->entry.name);
    } else if ((added = malloc(sizeof *added))) {
        *added = *item;
        added->is_built_in = context == &built_in;
        added->older = context->newest;
        context->newest = added;
    } else {
        status = fail_memory();
    }
    pthread_mutex_unlock(&context->lock);
    return status;
}

const throng_problem_type *find_type(throng_context *context, const char *name)
{
    for (const registered *item = context->newest; item; item = item->older)
        if (item->category == THRONG_PROBLEMS && item->family.type &&
            strcmp(item->family.type->name, name) == 0)
            return item->family.type;
    return NULL;
}

static bool is_core_kind(const char *kind)
{
    return strcmp(kind, "real") == 0 || strcmp(kind, "permutation") == 0 ||
           strcmp(kind, "gradient") == 0 || strcmp(kind, "front") == 0;
}

static throng_status check_kinds(throng_context *context, const registered *item)
{
    const bool is_method = item->category == THRONG_ALGORITHMS;
    char copy[sizeof item->all_kinds];
    snprintf(copy, sizeof copy, "%s", item->entry.kind ? item->entry.kind : "");
    for (char *rest = copy; rest;) {
        const char *kind = strsep(&rest, is_method ? "|" : "");
        const bool may_be_core = is_method || strcmp(kind, "gradient") != 0;
        if (!(is_core_kind(kind) && may_be_core) && !find_type(context, kind))
            return fail(THRONG_ERROR_INPUT, "the kind of '%s' is unknown: try \"real\"",
                        item->entry.name);
    }
    return THRONG_OK;
}

/* A method that defers is listed for whatever any method searches. */
static void list_all_kinds(throng_context *context, registered *item)
{
    char *all = item->all_kinds;
    snprintf(all, sizeof item->all_kinds, "real|gradient|permutation|front");
    const throng_family *family = NULL;
    for (int i = 0; (family = family_at(context, i)); i++)
        if (!throng_is_among(family->kind, all) && default_method(context, family->kind, NULL))
            snprintf(all + strlen(all), sizeof item->all_kinds - strlen(all), "|%s", family->kind);
    item->entry.kind = all;
}

/* Kinds are checked last, so that types and their methods may come in any order. */
throng_status run_plugin(throng_context *context, plugin_entry *entry)
{
    pthread_mutex_lock(&context->lock);
    const registered *before = context->newest;
    throng_status status = entry(&host_table, context);
    for (registered *item = context->newest; status == THRONG_OK && item != before;
         item = item->older)
        status = item->category == THRONG_BACKENDS ? THRONG_OK : check_kinds(context, item);
    for (registered *item = context->newest; status == THRONG_OK && item != before;
         item = item->older)
        if (item->category == THRONG_ALGORITHMS && item->method.defers)
            list_all_kinds(context, item);
    if (status != THRONG_OK)
        drop_items_after(context, before);
    pthread_mutex_unlock(&context->lock);
    return status;
}

/* The CUDA back end is loaded on first mention, so that CPU jobs never pay for it. */
static throng_status need_cuda(throng_context *context)
{
    pthread_mutex_lock(&context->lock);
    const throng_status status =
        look_up(context, THRONG_BACKENDS, "cuda") ? THRONG_OK : load_cuda_plugin(context);
    pthread_mutex_unlock(&context->lock);
    return status;
}

throng_status find_registered(throng_context *context, throng_category category, const char *name,
                              const registered **item)
{
    if (category == THRONG_BACKENDS && throng_same_name(name, "cuda"))
        TRY(need_cuda(context));
    if ((*item = look_up(context, category, name)))
        return THRONG_OK;

    const throng_entry *known = throng_context_entry(context, category, 0);
    throng_set_error(THRONG_ERROR_INPUT, "unknown %s '%s'; known: %s", category_names[category],
                     name, known ? known->name : "none");
    for (int i = 1; (known = throng_context_entry(context, category, i)); i++)
        throng_set_error(THRONG_ERROR_INPUT, "%s, %s", throng_last_error(), known->name);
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

/* A built-in method would take a namesake's details for its own type's. */
bool searches_kind(const throng_method *method, const char *kind, const throng_problem_type *type)
{
    const registered *item = (const void *)((const char *)method - offsetof(registered, method));
    if (!throng_is_among(kind, method->kind))
        return false;
    const bool is_known = item->is_built_in && type && !is_core_kind(kind);
    return !is_known || find_type(&built_in, kind) == type;
}

const throng_method *default_method(throng_context *context, const char *kind,
                                    const throng_problem_type *type)
{
    const throng_method *best = NULL;
    for (const registered *item = context->newest; item; item = item->older)
        if (item->category == THRONG_ALGORITHMS &&
            (!best || item->method.priority >= best->priority) &&
            searches_kind(&item->method, kind, type) && is_listed(context, THRONG_ALGORITHMS, item))
            best = &item->method;
    return best;
}

const throng_family *family_at(throng_context *context, int index)
{
    const registered *item = item_at(context, THRONG_PROBLEMS, index);
    return item ? &item->family : NULL;
}

const throng_entry *throng_context_entry(throng_context *context, throng_category category,
                                         int index)
{
    if (!context || index < 0)
        return NULL;
    if (category == THRONG_BACKENDS && index == 0)
        need_cuda(context); /* a build without it just lists one fewer */
    const registered *item = item_at(context, category, index);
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
