#include "subjects.h"

#include <stdio.h>
#include <stdlib.h>

#include "harness.h"

enum { F64, F32 };

static const setup cpu_setups[] = {
    {CALLBACK, F64, "auto", true},      {CALLBACK, F32, "auto", true},
    {CALLBACK, F32, "split", false},    {BATCH, F64, "auto", false},
    {BATCH, F32, "auto", false},        {ASK_TELL, F64, "auto", false},
    {ASK_TELL, F32, "auto", false},     {PLAIN_SOURCE, F64, "auto", false},
    {PLAIN_SOURCE, F32, "auto", false}, {LONG_SOURCE, F64, "auto", true},
    {LONG_SOURCE, F32, "auto", false},  {LONG_SOURCE, F64, "split", false},
};

/* Each source set-up costs a kernel per method, so the split schedule gets only two. */
static const setup gpu_setups[] = {
    {CALLBACK, F64, "auto", false},          {BATCH, F32, "auto", false},
    {ASK_TELL, F64, "auto", false},          {PLAIN_SOURCE, F64, "resident", false},
    {PLAIN_SOURCE, F32, "resident", false},  {PLAIN_SOURCE, F64, "streaming", false},
    {PLAIN_SOURCE, F32, "streaming", false}, {PLAIN_SOURCE, F64, "split", false},
    {LONG_SOURCE, F64, "resident", true},    {LONG_SOURCE, F32, "resident", false},
    {LONG_SOURCE, F64, "streaming", false},  {LONG_SOURCE, F32, "streaming", true},
    {LONG_SOURCE, F32, "split", false},
};

/* First called while the tests are being listed, where Check's assertions do not work. */
throng_context *contract_context(void)
{
    static throng_context *context;
    if (!context && (throng_context_create(&context) ||
                     throng_context_load_plugin(context, build_path("examples/de.so")))) {
        fprintf(stderr, "%s\n", throng_last_error());
        exit(EXIT_FAILURE);
    }
    return context;
}

const throng_entry *method_at(int index)
{
    const throng_entry *entry = NULL;
    for (int i = 0; (entry = throng_context_entry(contract_context(), THRONG_ALGORITHMS, i)); i++)
        if (strstr(entry->kind, "real") && !entry->is_host_method && index-- == 0)
            break;
    return entry;
}

int method_count(void)
{
    int count = 0;
    while (method_at(count))
        count++;
    return count;
}

bool ends_by_itself(const char *method)
{
    return strcmp(method, "cfo") == 0;
}

bool method_has_local_step(int index)
{
    const char *name = method_at(index)->name;
    return strstr(name, "-ps") || strcmp(name, "pattern") == 0;
}

bool on_the_cpu(void)
{
    return strcmp(test_backend(), "cpu") == 0;
}

int setup_count(void)
{
    return on_the_cpu() ? COUNT_OF(cpu_setups) : COUNT_OF(gpu_setups);
}

setup setup_at(int index)
{
    return on_the_cpu() ? cpu_setups[index] : gpu_setups[index];
}

const char *setup_name(setup of)
{
    static const char *const forms[] = {"callback", "batch", "ask/tell", "plain", "long form"};
    return text("%s, %s, %s", forms[of.form], of.f32 ? "f32" : "f64", of.schedule);
}

bool is_source(setup of)
{
    return of.form == PLAIN_SOURCE || of.form == LONG_SOURCE;
}
