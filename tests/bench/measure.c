/* Usage: measure COMMAND...
 * Prints the median CPU seconds (user and system, all threads), the peak megabytes and the median
 * wall-clock seconds of a command, over as many runs as fit in a second. */
#include <fcntl.h>
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
#define MAXRSS_PER_MEGABYTE 1e6
#else
#define MAXRSS_PER_MEGABYTE (1e6 / 1024)
#endif

enum { MOST_RUNS = 51 };

static double seconds(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static bool run(char *const *command, struct rusage *usage) {
    pid_t child = fork();
    if (child == 0) {
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        execvp(command[0], command);
        _exit(EXIT_FAILURE);
    }
    int status = 0;
    return child > 0 && wait4(child, &status, 0, usage) == child && status == 0;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare);
    return values[(count - 1) / 2];
}

int main(int argc, char **argv) {
    double cpu[MOST_RUNS];
    double wall[MOST_RUNS];
    double megabytes = 0;
    size_t count = 0;
    for (double spent = 0; count < MOST_RUNS && spent < 1; spent += wall[count++]) {
        struct rusage usage;
        gint64 start = g_get_monotonic_time();
        if (argc < 2 || !run(argv + 1, &usage)) {
            return EXIT_FAILURE;
        }
        wall[count] = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
        cpu[count] = seconds(usage.ru_utime) + seconds(usage.ru_stime);
        megabytes = MAX(megabytes, (double)usage.ru_maxrss / MAXRSS_PER_MEGABYTE);
    }
    printf("%.5f %.1f %.5f\n", median(cpu, count), megabytes, median(wall, count));
    return EXIT_SUCCESS;
}
