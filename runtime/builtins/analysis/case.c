#include "builtins/analysis/case.h"

#include "ot/analysis/phrase.h"

enum { REASONS_SHOWN = 12 };

Case *case_new(const Call *call, GError **error) {
    g_autoptr(System) system = system_from_value(call->args[0], error);
    g_autoptr(Case) self = g_new0(Case, 1);
    self->run = call->run;
    self->system = system;
    self->evidence = system == NULL ? NULL : evidence_new(system, error);
    self->account = self->evidence == NULL ? NULL : account_new(self->evidence, call->run, error);
    if (self->account == NULL) {
        return NULL;
    }
    size_t n_variable = self->evidence->n_variable;
    if (n_variable > 0) {
        interp_note(call->interp,
                    "%zu input%s several observed outputs, and the most frequent counts as the "
                    "winner; best_rankings() fits the variation",
                    n_variable, n_variable == 1 ? " has" : "s have");
    }
    return g_steal_pointer(&self);
}

void case_free(Case *self) {
    if (self != NULL) {
        evidence_free(self->evidence);
        account_free(self->account);
        g_free(self);
    }
}

size_t case_parse(const Case *self, size_t pair) {
    return self->account->parses[evidence_pair(self->evidence, pair)->winner];
}

void case_append_pair(GString *out, const Case *self, size_t pair, size_t parse) {
    const Tableau *tableau = evidence_tableau(self->evidence, pair);
    size_t winner = winner_parse(evidence_winner(self->evidence, pair), parse);
    size_t loser = evidence_pair(self->evidence, pair)->loser;
    g_string_append_printf(out, "%s: %s ≻ %s", tableau->input,
                           candidate_structure(&tableau->candidates[winner]),
                           candidate_structure(&tableau->candidates[loser]));
}

static void append_demand(GString *out, const System *system, const ErcSet *erc) {
    bool has_w = bits_count(erc_w(erc, 0), erc->words) > 0;
    bool has_l = bits_count(erc_l(erc, 0), erc->words) > 0;
    if (has_w && has_l) {
        g_autoptr(Doc) phrase = erc_to_phrase(system->wording, erc, 0);
        g_string_append(out, " needs ");
        doc_append_line(out, phrase);
    } else if (has_l) {
        g_string_append(out, " is impossible: no constraint prefers the winner, so it is "
                             "harmonically bounded");
    } else {
        g_string_append(out, has_w ? " needs nothing"
                                   : " is impossible: the two have the same marks, so they tie "
                                     "until a constraint tells them apart");
    }
}

bool case_blames_prior(const Case *self, const GArray *pairs) {
    g_autoptr(ErcSet) ercs = erc_set_new(self->system->n_constraints);
    for (size_t i = 0; i < pairs->len; i++) {
        evidence_add_erc(ercs, self->evidence, g_array_index(pairs, size_t, i), 0);
    }
    return self->system->premises->count > 0 &&
           (self->evidence->n_ambiguous > 0 || erc_set_is_consistent(ercs));
}

static void append_reasons(GString *out, const Case *self, const GArray *pairs) {
    size_t n_reasons = 0;
    bool has_variation = false;
    for (size_t i = 0; i < pairs->len; i++) {
        size_t pair = g_array_index(pairs, size_t, i);
        has_variation = has_variation || evidence_pair(self->evidence, pair)->may_tie;
        for (size_t k = 0; k < evidence_winner(self->evidence, pair)->parses->len; k++) {
            g_autoptr(ErcSet) erc = erc_set_new(self->system->n_constraints);
            if (evidence_add_erc(erc, self->evidence, pair, k) && n_reasons++ < REASONS_SHOWN) {
                g_string_append(out, k == 0 ? "\n  " : "\n    or ");
                case_append_pair(out, self, pair, k);
                append_demand(out, self->system, erc);
            }
        }
    }
    if (n_reasons > REASONS_SHOWN) {
        g_string_append_printf(out, "\n  and %zu more, which conflict() lists",
                               n_reasons - REASONS_SHOWN);
    }
    if (has_variation) {
        g_string_append(out, "\n  (a loser here is observed too; best_rankings() fits variation)");
    }
}

bool case_check(const Case *self, GError **error) {
    if (self->account->is_consistent) {
        return true;
    }
    g_autoptr(GArray) pairs = account_conflict(self->account, self->evidence, self->run, error);
    if (pairs == NULL) {
        return false;
    }
    g_autoptr(GString) reasons = g_string_new(NULL);
    append_reasons(reasons, self, pairs);
    return FAIL(error, "no ranking %sgives all the observed winners:%s",
                case_blames_prior(self, pairs) ? "that respects the one given " : "", reasons->str);
}
