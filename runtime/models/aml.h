/* Skousen's analogical modeling (Analogical Modeling of Language, 1989), with exact pointer counts.
 * An analog's weight is the number of pointers to its entry, and its similarity is the number of
 * features that it shares with the target. k tokens are k copies of an exemplar. */
#pragma once

#include "lexicon/model.h"

/* Zeroed, these are the defaults. */
typedef struct {
    bool is_linear;            /* count supracontexts, not the pointers within them */
    bool keeps_identical;      /* keep the exemplars that match the target throughout */
    bool matches_nulls;        /* "unspecified" is a value, and no reason to ignore a feature */
    const GPtrArray *features; /* Symbol: those of the data to attend to; NULL for all */
} AmlOptions;

extern const ModelType aml_type;

Model *aml_new(const OutcomeFunction *data, Frequency frequency, AmlOptions options,
               GError **error);

/* The part of one subcontext that has one outcome. */
typedef struct {
    size_t subcontext; /* the same for the parts of one */
    Word *context;     /* what its members share with the target; a null has a NULL spelling */
    const Word *result;
    GPtrArray *entries; /* const Entry */
    Number size;        /* what they count for */
    Number pointers;
} Gang;

/* The gangs (Gang) of the analogical set, those of the subcontext with most pointers first. */
GArray *aml_gangs(const Model *model, Query query, Run *run, GError **error);
