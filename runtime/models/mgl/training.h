/* What the Minimal Generalization Learner is trained on: pairs of forms, sorted into patterns by
 * their change (Albright (9)). Immutable. */
#pragma once

#include "lexicon/model.h"
#include "lexicon/segments/change.h"

/* The most segments in a form that is given, and in one that is derived. */
enum { PAIR_LENGTH_LIMIT = 500, DERIVED_LENGTH_LIMIT = 4 * PAIR_LENGTH_LIMIT };

typedef struct {
    size_t length;
    Segment segments[DERIVED_LENGTH_LIMIT];
} DerivedForm;

static inline Form derived_form(const DerivedForm *derived) {
    return (Form){derived->segments, derived->length};
}

/* A → B, as a suffix, a prefix or an infix. */
typedef struct {
    ChangeKind kind;
    Form from, to;
    size_t n_examples; /* the pairs that factor so */
} ChangePattern;

/* A number of words in the training set's units. Whole numbers add up alike in any order, and a
 * word that is taken out again leaves no trace. */
typedef gint64 Units;

typedef struct {
    const Entry *entry;
    Form input, output;
    Units weight;
    guint32 pattern, position; /* its own change, and where in the input that starts */
} FormPair;

typedef struct {
    Inventory *inventory;
    OutcomeFunction *data;
    FormPair *pairs; /* the entries that count for something, in order */
    size_t n_pairs;
    GPtrArray *patterns; /* ChangePattern */
    double unit;         /* the units in a weight of 1 */
    bool is_exact;       /* whether every weight is a whole number of units */

    Segment *storage;
    GArray **pairs_with; /* for each segment, the pairs (guint32) whose input has it; or NULL */
} Training;

/* The model's entries, without those of `left_out` (or NULL). Fails on a word or an outcome that
 * is not a form made of the inventory's segments. */
Training *training_new(const Model *model, const Inventory *inventory, const Word *left_out,
                       GError **error);
void training_free(Training *training);

/* Appends the word's segments to an array of Segment, within PAIR_LENGTH_LIMIT. */
bool training_parse(GArray *segments, const Inventory *inventory, const Word *word, GError **error);

/* The pairs (guint32) of a word, which may be NULL or unlisted. */
GArray *training_pairs_of(const Training *training, const Word *word);

static inline const ChangePattern *training_pattern(const Training *training, size_t pattern) {
    return g_ptr_array_index(training->patterns, pattern);
}

void training_count(Number *result, const Training *training, Units units);

/* The first position from `start` on where the change could be made, or NOT_FOUND. */
size_t change_next_site(const ChangePattern *pattern, Form form, size_t start);

void change_make(DerivedForm *result, const ChangePattern *pattern, Form form, size_t position);

/* A place in a pair's input where some change could be made. */
typedef struct {
    guint32 pair;
    guint16 position;
    bool is_example; /* it is the pair's own change and place */
    bool is_hit;     /* making the change there gives the output: see phonology_mark_hits */
} Site;

static inline GArray *sites_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(Site));
}

/* Sets `sites` to the pattern's sites in those pairs (guint32), or in all if `pairs` is NULL: pair
 * by pair, and from left to right. */
void training_find_sites(GArray *sites, const Training *training, size_t pattern,
                         const GArray *pairs);

/* A total order on forms. */
int forms_order(Form a, Form b);

/* Whether `part` stands in the form at that position. */
static inline bool form_has_at(Form form, size_t position, Form part) {
    if (position + part.length > form.length) {
        return false;
    }
    for (size_t i = 0; i < part.length; i++) {
        if (form.segments[position + i] != part.segments[i]) {
            return false;
        }
    }
    return true;
}
