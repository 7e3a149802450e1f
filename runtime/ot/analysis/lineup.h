/* The contenders of all a system's tableaux laid end to end in one set of survivors, for the walk
 * of walk.h. Tableaux whose contenders have the same marks share a field of the set, and each of
 * the system's disjunctions has a field like a tableau of two candidates. */
#pragma once

#include "ot/analysis/contenders.h"
#include "ot/analysis/system.h"
#include "ot/sieve.h"

/* One of at most a word's width lies within a word, and a wider one has whole words to itself. */
typedef struct {
    size_t word, shift;
    Bits mask; /* of a narrow one, in its word */
    Sieve *sieve;
} Field;

typedef struct {
    System *system;
    GPtrArray *contenders; /* Contenders, per tableau */
    size_t *field_of;      /* per tableau; NOT_FOUND if it has just one class of contenders */
    GArray *fields;        /* Field; the disjunctions' come first */
    GArray *spokesmen;     /* size_t: for each field after those, the first tableau that has it */
    Tableau *stack;        /* the marks of all the fields, one below another */

    size_t words;
    Bits *everyone;
    Bits *lowest;     /* each narrow field's first member; 0 in the words of wide ones */
    size_t *field_at; /* per bit */
    Bits *excluded;   /* the one set that stands for all in which a disjunction has failed */
} Lineup;

Lineup *lineup_new(const System *system, GError **error);
void lineup_free(Lineup *lineup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lineup, lineup_free)

/* As a Walk's filter. Adds the fields and words that it reads to `work`. */
bool lineup_filter(const Lineup *lineup, size_t column, const Bits *survivors, Bits *best,
                   size_t *work);

bool lineup_is_excluded(const Lineup *lineup, const Bits *survivors);

/* Makes one class of the tableau's contenders its only survivor. It has a field. */
void lineup_choose(const Lineup *lineup, Bits *survivors, size_t tableau, size_t class);

/* The first class of the tableau's contenders that survives. */
size_t lineup_survivor(const Lineup *lineup, const Bits *survivors, size_t tableau);
