/* What the contract is run over: every registered method, in every set-up of the back end. */
#ifndef THRONG_TESTS_SUBJECTS_H
#define THRONG_TESTS_SUBJECTS_H

#include <stdbool.h>

#include <throng/throng.h>

/* Holds the built-in methods and the example plugin's. */
throng_context *contract_context(void);

/* The kernel methods for real vectors. */
int method_count(void);
const throng_entry *method_at(int index);

/* Whether a method has a last generation of its own. */
bool ends_by_itself(const char *method);

typedef enum objective_form { CALLBACK, BATCH, ASK_TELL, PLAIN_SOURCE, LONG_SOURCE } objective_form;

typedef struct setup { /* NOLINT(*.Padding): in the order that tables read best */
    objective_form form;
    bool f32;
    const char *schedule;
    bool for_long_runs; /* one of the few that also take the costlier tests */
} setup;

/* Those of test_backend(). */
int setup_count(void);
setup setup_at(int index);

const char *setup_name(setup of);
bool is_source(setup of);
bool method_has_local_step(int index); /* of its own */
bool on_the_cpu(void);

#endif
