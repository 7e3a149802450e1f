/* Rules as a phonologist writes them: e → jé / [+coronal] __ rr. The edge of the word is #, and a
 * side without one is open. A class is described by just enough features to tell its members from
 * the other segments in the inputs. */
#pragma once

#include "models/mgl/rules.h"

/* For one thread: it remembers how it described each class. */
typedef struct RuleWriter RuleWriter;

/* The set must outlive it. */
RuleWriter *rule_writer_new(const RuleSet *set);
void rule_writer_free(RuleWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RuleWriter, rule_writer_free)

void rule_append_change(GString *out, const RuleSet *set, const Rule *rule);
void rule_append_side(GString *out, RuleWriter *writer, const Rule *rule, ContextSide side);

/* The word features that the rule asks for (Specification). */
GArray *rule_features(const RuleSet *set, const Rule *rule);

/* The whole rule. */
Doc *rule_to_document(RuleWriter *writer, const Rule *rule);
