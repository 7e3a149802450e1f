#include "base/run.h"

#include <string.h>

#include "base/error.h"

/* A job works alone for this long first: many times what it costs to start a thread. */
enum { SOLO_MICROSECONDS = 1000, PROGRESS_MICROSECONDS = 100000 };

Run *run_new(void) {
    Run *run = g_new0(Run, 1);
    run->threads = g_get_num_processors();
    run->seed = 1;
    pthread_mutex_init(&run->large_job, NULL);
    pthread_mutex_init(&run->lock, NULL);
    run->checks = g_array_new(FALSE, FALSE, sizeof(CheckTally));
    return run;
}

void run_free(Run *run) {
    pthread_mutex_destroy(&run->large_job);
    pthread_mutex_destroy(&run->lock);
    g_array_unref(run->checks);
    g_free(run);
}

bool run_continues(const Run *run, GError **error) {
    if (atomic_load_explicit(&run->interrupted, memory_order_relaxed)) {
        error_set(error, ERROR_INTERRUPTED, "interrupted");
        return false;
    }
    return true;
}

/* The output function of SplitMix64 (Steele, Lea and Flood 2014). */
static uint64_t mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

uint64_t run_seed(const Run *run, uint64_t stream) {
    return mix(mix(run->seed) + (stream + 1) * 0x9E3779B97F4A7C15U);
}

void run_tally_check(Run *run, const char *description) {
    pthread_mutex_lock(&run->lock);
    guint place = 0;
    int order = 1;
    while (place < run->checks->len &&
           (order = strcmp(description,
                           g_array_index(run->checks, CheckTally, place).description)) > 0) {
        place++;
    }
    if (order != 0) {
        CheckTally tally = {description, 0};
        g_array_insert_val(run->checks, place, tally);
    }
    g_array_index(run->checks, CheckTally, place).count++;
    pthread_mutex_unlock(&run->lock);
}

typedef struct {
    Run *run;
    ParallelTask task;
    void *data;
    size_t count;
    size_t batch; /* the items that a worker takes at a time */
    atomic_size_t next;
    atomic_size_t first_failure;
    atomic_uint workers;
    GError *error; /* that of the first failure, under the run's lock */
} Job;

static void record_failure(Job *job, size_t item, GError *error) {
    pthread_mutex_lock(&job->run->lock);
    if (item < job->first_failure) {
        job->first_failure = item;
        g_clear_error(&job->error);
        job->error = g_steal_pointer(&error);
    }
    pthread_mutex_unlock(&job->run->lock);
    g_clear_error(&error);
}

/* False when nothing is left. Items before a failure still run, since one may fail too. */
static bool work_on_batch(Job *job, unsigned worker) {
    size_t start = atomic_fetch_add(&job->next, job->batch);
    for (size_t item = start; item < start + job->batch; item++) {
        if (item >= job->count || item > job->first_failure) {
            return false;
        }
        GError *error = NULL;
        if (!run_continues(job->run, &error) || !job->task(job->data, item, worker, &error)) {
            record_failure(job, item, error);
        }
    }
    return true;
}

static void *help(void *data) {
    Job *job = data;
    unsigned worker = atomic_fetch_add(&job->workers, 1);
    while (work_on_batch(job, worker)) {
    }
    return NULL;
}

/* A thread that the system refuses is done without. */
static void start_threads(Job *job, GPtrArray *threads) {
    size_t left = job->count - MIN(job->next, job->count);
    for (size_t i = 1; i < MIN(job->run->threads, left); i++) {
        GThread *thread = g_thread_try_new("worker", help, job, NULL);
        if (thread) {
            g_ptr_array_add(threads, thread);
        }
    }
}

static void lead(Job *job, const char *name) {
    enum { BATCHES_PER_THREAD = 256, FEW_ITEMS = 8 };
    Run *run = job->run;
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    gint64 start = g_get_monotonic_time();
    gint64 reported = start;
    bool is_alone = true;
    bool shows_progress = name && run->progress;
    /* The first of a few long items may be half the job; a long job is one with a name. */
    bool starts_at_once = name && job->count <= FEW_ITEMS;
    do {
        gint64 now = is_alone || shows_progress ? g_get_monotonic_time() : start;
        if (is_alone && (now - start > SOLO_MICROSECONDS || starts_at_once)) {
            job->batch = MAX(1, job->count / BATCHES_PER_THREAD / run->threads);
            start_threads(job, threads);
            is_alone = false;
        }
        if (shows_progress && now - reported > PROGRESS_MICROSECONDS) {
            size_t taken = job->next;
            run->progress(run->progress_data, name, MIN(taken, job->count - 1), job->count);
            reported = now;
        }
    } while (work_on_batch(job, 0));
    for (guint i = 0; i < threads->len; i++) {
        g_thread_join(threads->pdata[i]);
    }
    if (reported != start) {
        run->progress(run->progress_data, name, job->count, job->count);
    }
}

bool run_parallel(Run *run, const char *name, size_t count, ParallelTask task, void *data,
                  GError **error) {
    Job job = {.run = run,
               .task = task,
               .data = data,
               .count = count,
               .batch = 1,
               .first_failure = SIZE_MAX,
               .workers = 1};
    if (count < 2 || atomic_exchange(&run->is_parallel, true)) {
        while (work_on_batch(&job, 0)) {
        }
    } else {
        lead(&job, name);
        run->is_parallel = false;
    }
    if (job.error) {
        g_propagate_error(error, job.error);
    }
    return job.first_failure == SIZE_MAX;
}
