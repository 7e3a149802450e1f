/* What one exact computation may spend. Work is counted and not timed, so that a script is
 * refused, or not, alike on every machine. */
#pragma once

#include "base/run.h"

/* A step is about one operation on a machine word. */
#define STEP_LIMIT UINT64_C(3000000000)
#define MEMORY_LIMIT ((size_t)1400 << 20)

typedef struct {
    Run *run;
    uint64_t steps, next_check;
    uint64_t foreseen; /* a low estimate of the steps to come, so that a refusal comes early */
    size_t bytes;
    bool is_large; /* it holds the run's lock on large jobs */
} Budget;

void budget_clear(Budget *budget);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Budget, budget_clear)

bool budget_check(Budget *budget, GError **error);

/* Fails past the limits, and after Ctrl-C. Callers add to `steps` as they work. */
static inline bool budget_allows(Budget *budget, GError **error) {
    return budget->steps < budget->next_check || budget_check(budget, error);
}

/* Call before allocating. One large job runs at a time, however many threads there are. */
bool budget_reserve(Budget *budget, size_t bytes, GError **error);

/* The error that the limits give, for a job that can be seen to be past them. */
bool budget_refuse(GError **error);
