/* Finds a source's writes to its static variables in compiled code. That is all there is to go by
 * where the host has not parsed the source, and so has not given each evaluation its own copies.
 *
 * It follows the variables' addresses through registers and the parameters of calls, to a store.
 * One that is itself stored cannot be followed. Then a variable without an initial value counts as
 * written, since it would be of no use otherwise. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../nvrtc_process.h"

#define SOURCE_NAMESPACE "11throng_math6source" /* as it is mangled */

enum { MOST_OPERANDS = 4, LONGEST_NAME = 1024 };

typedef enum origin { ELSEWHERE, INITIALISED, CLEARED } origin;

/* A variable, a parameter, or a register of one function. */
typedef struct holder {
    char *name;
    origin origin;
} holder;

typedef struct search {
    holder *holders; /* in the order of their names */
    size_t count;
    int function;     /* that is being read */
    origin given[64]; /* to the call that comes next */
    bool has_grown, has_found;
} search;

static int compare_holders(const void *a, const void *b)
{
    return strcmp(((const holder *)a)->name, ((const holder *)b)->name);
}

static holder *find_holder(const search *own, const char *operand, char *name)
{
    snprintf(name, LONGEST_NAME, "%d %.*s", *operand == '%' ? own->function : 0,
             (int)strcspn(operand, "+["), operand);
    return own->count ? bsearch(&(holder){.name = name}, own->holders, own->count, sizeof(holder),
                                compare_holders)
                      : NULL;
}

static origin origin_of(const search *own, const char *operand)
{
    char name[LONGEST_NAME];
    const holder *found = operand ? find_holder(own, operand, name) : NULL;
    return found ? found->origin : ELSEWHERE;
}

static void add_holder(search *own, const char *operand, origin from)
{
    char name[LONGEST_NAME];
    if (from == ELSEWHERE || !operand || find_holder(own, operand, name))
        return;
    holder *holders = reallocarray(own->holders, own->count + 1, sizeof *holders);
    own->holders = holders ? holders : own->holders;
    const holder added = {holders ? strdup(name) : NULL, from};
    own->has_found |= !added.name;
    if (!added.name)
        return;
    size_t place = own->count++;
    for (; place > 0 && compare_holders(&holders[place - 1], &added) > 0; place--)
        holders[place] = holders[place - 1];
    holders[place] = added;
    own->has_grown = true;
}

static bool begins(const char *word, const char *start)
{
    return word && strncmp(word, start, strlen(start)) == 0;
}

static void read_call(search *own, char *const *operands)
{
    const char *callee = operands[begins(operands[0], "retval")];
    for (size_t i = 0; callee && i < sizeof own->given / sizeof *own->given; i++) {
        char parameter[LONGEST_NAME];
        snprintf(parameter, sizeof parameter, "%s_param_%zu", callee, i);
        add_holder(own, parameter, own->given[i]);
        own->given[i] = ELSEWHERE;
    }
}

static void read_instruction(search *own, const char *operation, char *const *operands)
{
    if (begins(operation, "st.param") && begins(operands[0], "param")) {
        const unsigned long place = strtoul(operands[0] + strlen("param"), NULL, 10);
        if (place < sizeof own->given / sizeof *own->given)
            own->given[place] = origin_of(own, operands[1]);
    } else if (begins(operation, "st.")) {
        own->has_found |=
            origin_of(own, operands[0]) != ELSEWHERE || origin_of(own, operands[1]) == CLEARED;
    } else if (begins(operation, "call")) {
        read_call(own, operands);
    } else if (begins(operation, "mov.") || begins(operation, "add.") ||
               begins(operation, "mad.") || begins(operation, "cvta.") ||
               begins(operation, "selp.") || begins(operation, "ld.param")) {
        for (int i = 1; i < MOST_OPERANDS; i++)
            add_holder(own, operands[0], origin_of(own, operands[i]));
    }
}

/* A call spans lines, and all else is a line each. */
static void read_statement(search *own, char *statement)
{
    const char *separators = " \t\n,()[]{}";
    const bool is_initialised = strchr(statement, '=') != NULL;
    char *rest = NULL;
    char *word = strtok_r(statement, separators, &rest);
    if (begins(word, "@")) /* a predicate */
        word = strtok_r(NULL, separators, &rest);
    char *operands[MOST_OPERANDS];
    for (int i = 0; i < MOST_OPERANDS; i++)
        operands[i] = word ? strtok_r(NULL, separators, &rest) : NULL;
    if (begins(word, ".func") || begins(word, ".entry") || begins(word, ".visible"))
        own->function++;
    else if (begins(word, ".global") && operands[3] && strstr(operands[3], SOURCE_NAMESPACE))
        add_holder(own, operands[3], is_initialised ? INITIALISED : CLEARED);
    else
        read_instruction(own, word, operands);
}

static void read_module(search *own, const char *ptx)
{
    own->function = 0;
    for (const char *at = ptx; *(at += strspn(at, " \t\n;")) && !own->has_found;) {
        const size_t length = strcspn(at, begins(at, "call") ? ";" : ";\n");
        char statement[2 * LONGEST_NAME];
        const size_t kept = length < sizeof statement ? length : sizeof statement - 1;
        memcpy(statement, at, kept);
        statement[kept] = '\0';
        read_statement(own, statement);
        at += length;
    }
}

bool writes_static_variable(const char *ptx)
{
    search own = {.has_grown = strstr(ptx, SOURCE_NAMESPACE) != NULL};
    while (own.has_grown && !own.has_found) {
        own.has_grown = false;
        read_module(&own, ptx);
    }
    for (size_t i = 0; i < own.count; i++)
        free(own.holders[i].name);
    free(own.holders);
    return own.has_found;
}
