/* Statistics and plots over a script's tables. */
#pragma once

#include "interp/builtin.h"

extern const Builtin statistics_builtins[];
extern const Builtin plot_builtins[];
extern const Builtin bar_builtins[];

/* Takes the plot. */
Value *value_plot(DocPlot *plot);

/* The places (size_t) of the columns that a text, or a list of texts, names. */
GArray *columns_named(const Value *table, const Value *names, GError **error);

/* The column's first cell that is not none, or else none. */
const Value *column_sample(const Value *table, size_t column);

/* A finite number as a double, or NAN for none. The error starts with "is". */
bool measurement_from_value(double *result, const Value *value, GError **error);

/* The column's finite numbers, with NAN for each none. */
double *column_measurements(const Value *table, size_t column, GError **error);

/* A column whose cells name groups. */
typedef struct {
    GPtrArray *names; /* char *: in order of first mention */
    size_t *of_row;   /* each row's place in `names`, or NOT_FOUND for none */
} Groups;

/* Only the rows whose `keep` is true count; all of them if it is NULL. */
Groups *column_groups(const Value *table, size_t column, const bool *keep, Interp *interp,
                      GError **error);
void groups_free(Groups *groups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Groups, groups_free)

/* A cell as it labels a point or a group. */
char *label_from_value(const Value *value, Interp *interp, GError **error);
