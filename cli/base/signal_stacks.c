/* A thread must install its own signal stack, and OpenMP offers no hook into the threads that it
 * makes. So the command's pthread_create stands in front of the C library's. */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/mman.h>

#include "faults.h"

enum { STACK_BYTES = 128 << 10 };

typedef void *thread_routine(void *argument);
typedef int thread_creator(pthread_t *, const pthread_attr_t *, thread_routine *, void *);

/* It lies at the far end of the thread's signal stack. */
typedef struct thread_start {
    thread_routine *routine;
    void *argument;
} thread_start;

static atomic_bool gives_stacks;
static pthread_key_t stack_key; /* frees a stack as its thread ends */

static void *installed_stack(void)
{
    stack_t stack;
    return sigaltstack(NULL, &stack) == 0 && !(stack.ss_flags & SS_DISABLE) ? stack.ss_sp : NULL;
}

/* A sanitizer's is left in place. */
static void install_stack(void *memory)
{
    if (!installed_stack())
        sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = STACK_BYTES}, NULL);
}

static void free_stack(void *memory)
{
    if (installed_stack() == memory)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    munmap(memory, STACK_BYTES);
}

static void *run_with_stack(void *memory)
{
    const thread_start start = *(const thread_start *)memory;
    install_stack(memory);
    pthread_setspecific(stack_key, memory);
    return start.routine(start.argument);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the header's are reserved */
__attribute__((visibility("default"))) int pthread_create(pthread_t *thread,
                                                          const pthread_attr_t *attributes,
                                                          thread_routine *routine, void *argument)
{
    thread_creator *create = NULL;
    *(void **)&create = dlsym(RTLD_NEXT, "pthread_create");
    if (!gives_stacks)
        return create(thread, attributes, routine, argument);
    thread_start *start =
        mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return EAGAIN;
    *start = (thread_start){routine, argument};
    const int cause = create(thread, attributes, run_with_stack, start);
    if (cause != 0)
        munmap(start, STACK_BYTES);
    return cause;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

void give_threads_signal_stacks(void)
{
    static _Alignas(16) char first_stack[STACK_BYTES];
    install_stack(first_stack);
    gives_stacks = pthread_key_create(&stack_key, free_stack) == 0;
}
