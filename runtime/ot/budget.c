#include "ot/budget.h"

#include "base/error.h"

enum { CHECK_INTERVAL = 1 << 18, LARGE_JOB_BYTES = 32 << 20 };

void budget_clear(Budget *budget) {
    if (budget->is_large) {
        pthread_mutex_unlock(&budget->run->large_job);
    }
}

bool budget_refuse(GError **error) {
    return REFUSE(error, "the exact answer is past the budget of states");
}

bool budget_check(Budget *budget, GError **error) {
    budget->next_check = budget->steps + CHECK_INTERVAL;
    if (budget->steps + budget->foreseen > STEP_LIMIT) {
        return budget_refuse(error);
    }
    return budget_reserve(budget, 0, error) && run_continues(budget->run, error);
}

bool budget_reserve(Budget *budget, size_t bytes, GError **error) {
    if (budget->bytes + bytes > MEMORY_LIMIT) {
        return budget_refuse(error);
    }
    budget->bytes += bytes;
    if (budget->bytes > LARGE_JOB_BYTES && !budget->is_large) {
        pthread_mutex_lock(&budget->run->large_job);
        budget->is_large = true;
    }
    return true;
}
