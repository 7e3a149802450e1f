/* Constraints: a name, a number of copies, and a way to count a candidate's marks.
 * A candidate is one word per word of the input, each with that word as its `input`. */
#pragma once

#include "ot/tableau.h"

typedef struct Definition Definition;

/* Immutable once shared. */
typedef struct {
    Column column;
    Definition *definition; /* NULL if the marks come from a typed or read tableau */
} Constraint;

/* Counts the marks of one word of a candidate, whose `input` is the word as declared. */
typedef bool (*MarkFunction)(void *data, const Word *word, Marks *marks, GError **error);

/* Adds to the set the features (Symbol) that counting this word's marks looks at. False if it
 * cannot tell, or cannot count them. */
typedef bool (*TraceFunction)(void *data, const Word *word, GHashTable *features);

/* With no definition. */
Constraint *constraint_new(Symbol name, ConstraintKind kind);

/* The same definition under another name, or with other copies. */
Constraint *constraint_copy(const Constraint *constraint);

/* Summed over the candidate's words. Takes `data`; `trace` may be NULL. */
Constraint *constraint_new_function(Symbol name, ConstraintKind kind, MarkFunction function,
                                    TraceFunction trace, void *data, GDestroyNotify free_data);

/* With no word, one mark for each word that changes. With no feature, any change counts. */
Constraint *constraint_new_ident_io(const Word *word, Symbol feature);

/* A word that is outside the candidate surfaces as declared. `feature` may be NULL. */
Constraint *constraint_new_ident_oo(const Word *a, const Word *b, Symbol feature);
Constraint *constraint_new_diff_oo(const Word *a, const Word *b, Symbol feature);

/* Myers' conjunction has one mark if either is violated. Smolensky's local conjunction has one if
 * both are: in each word, where both are counted word by word. Copies multiply. These fail on a
 * constraint with no definition. */
Constraint *constraint_new_either(const Constraint *a, const Constraint *b, GError **error);
Constraint *constraint_new_both(const Constraint *a, const Constraint *b, GError **error);

Constraint *constraint_ref(const Constraint *constraint);
void constraint_unref(Constraint *constraint);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Constraint, constraint_unref)

/* Appends IDENT-OO(a, b; F) and its like. `second` and `feature` may be NULL. */
void correspondence_name_append(GString *out, const char *family, const char *first,
                                const char *second, Symbol feature);

bool constraint_marks(Marks *marks, const Constraint *constraint, Word *const *words,
                      size_t n_words, GError **error);

/* A TraceFunction for any constraint, on a candidate of one word. */
bool constraint_trace(const Constraint *constraint, const Word *word, GHashTable *features);

/* Adds the features (Symbol) that it compares, and that its own words know nothing of. */
void constraint_foreign_features(const Constraint *constraint, GPtrArray *features);

/* Names the columns of a new tableau that has one per constraint, and counts its marks. */
bool constraints_mark(Tableau *tableau, const Constraint *const *constraints, GError **error);
