/* What every engine shares in one run: threads, the seed, Ctrl-C, progress and --verify.
 * All of it is safe to use from several threads. */
#pragma once

#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Called on the thread that called run_parallel; the last call has done == total. */
typedef void (*ProgressFunction)(void *data, const char *task, size_t done, size_t total);

/* How often --verify recomputed something in one way, or could not. */
typedef struct {
    const char *description;
    size_t count;
} CheckTally;

typedef struct {
    unsigned threads;
    uint64_t seed;
    bool verify;
    atomic_bool interrupted;
    ProgressFunction progress;
    void *progress_data;

    /* Held by a job while it takes much memory, so that threads do not multiply the budget. */
    pthread_mutex_t large_job;

    atomic_bool is_parallel;
    pthread_mutex_t lock;
    GArray *checks; /* CheckTally, sorted by description */
} Run;

/* All cores, seed 1, no verification. */
Run *run_new(void);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/* False, with an error, after Ctrl-C. Long loops call it now and then. */
bool run_continues(const Run *run, GError **error);

/* A well-mixed seed for one item of a job, so that results do not depend on the threads. */
uint64_t run_seed(const Run *run, uint64_t stream);

/* Counts one result under a static description, such as "tableaux checked by enumeration" or
 * "tableaux too large to enumerate". */
void run_tally_check(Run *run, const char *description);

/* `worker` is below run->threads, for indexing scratch space. */
typedef bool (*ParallelTask)(void *data, size_t item, unsigned worker, GError **error);

/* Runs the task on the items 0..count-1. Other threads join in only once the job has proved
 * longer than starting them; a nested call stays on its own thread, as worker 0. On failure the
 * error is that of the first item that fails. `name` labels the progress bar, or is NULL. */
bool run_parallel(Run *run, const char *name, size_t count, ParallelTask task, void *data,
                  GError **error);
