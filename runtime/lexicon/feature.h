/* Features, their values, and bundles of specifications. */
#pragma once

#include "base/text.h"

typedef enum { SPELT_TEXT, SPELT_NUMBER, SPELT_TRUTH } SpellingKind;

/* A feature's value. Two values are the same if they are spelt alike, whatever their kinds; the
 * kind only says what a script reads back. Truths are spelt + and -. */
typedef struct {
    Symbol spelling;
    SpellingKind kind;
} FeatureValue;

FeatureValue feature_value_truth(bool truth);

typedef struct {
    Symbol name;
    FeatureValue *values; /* the permitted values, or NULL for `in any` */
    size_t n_values;
} Feature;

/* Copies the values. */
Feature *feature_new(Symbol name, const FeatureValue *values, size_t n_values);
Feature *feature_ref(const Feature *feature);
void feature_unref(Feature *feature);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Feature, feature_unref)

/* Fails, listing the permitted values, unless this is one. */
bool feature_check_value(const Feature *feature, FeatureValue value, GError **error);

typedef struct {
    Symbol feature;
    FeatureValue value;
} Specification;

/* Appends [+F, rime: "ayv"]. */
void specifications_append(GString *out, const Specification *specifications, size_t count);
