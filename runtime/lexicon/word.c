#include "lexicon/word.h"

#include <string.h>

static Word *word_with_room(Symbol name, Symbol form, size_t room) {
    Word *word = g_atomic_rc_box_alloc0(sizeof(Word) + room * sizeof(Specification));
    word->name = name;
    word->form = form;
    mpq_init(word->tokens);
    mpq_set_ui(word->tokens, 1, 1);
    return word;
}

Word *word_new(Symbol name, Symbol form, const Specification *specifications, size_t count) {
    Word *word = word_with_room(name, form, count);
    if (count > 0) {
        memcpy(word->specifications, specifications, count * sizeof *specifications);
    }
    word->n_specifications = count;
    return word;
}

static const Specification *find(const Word *word, Symbol feature) {
    for (size_t i = 0; i < word->n_specifications; i++) {
        if (word->specifications[i].feature == feature) {
            return &word->specifications[i];
        }
    }
    return NULL;
}

static void specify(Word *word, const Specification *specification) {
    if (specification->value.spelling) {
        word->specifications[word->n_specifications++] = *specification;
    }
}

Word *word_overlay(const Word *input, const Word *overlay) {
    Word *word = word_with_room(NULL, overlay->form ? overlay->form : input->form,
                                input->n_specifications + overlay->n_specifications);
    for (size_t i = 0; i < input->n_specifications; i++) {
        const Specification *change = find(overlay, input->specifications[i].feature);
        specify(word, change ? change : &input->specifications[i]);
    }
    for (size_t i = 0; i < overlay->n_specifications; i++) {
        if (!find(input, overlay->specifications[i].feature)) {
            specify(word, &overlay->specifications[i]);
        }
    }
    mpq_set(word->tokens, input->tokens);
    word->input = word_ref(input);
    word->correspondence = overlay->correspondence ? g_bytes_ref(overlay->correspondence) : NULL;
    return word;
}

Word *word_ref(const Word *word) {
    return g_atomic_rc_box_acquire((Word *)word);
}

static void word_clear(void *data) {
    Word *word = data;
    mpq_clear(word->tokens);
    g_clear_pointer(&word->input, word_unref);
    g_clear_pointer(&word->data_features, g_ptr_array_unref);
    g_clear_pointer(&word->correspondence, g_bytes_unref);
}

void word_unref(Word *word) {
    g_atomic_rc_box_release_full(word, word_clear);
}

const FeatureValue *word_value(const Word *word, Symbol feature) {
    const Specification *specification = find(word, feature);
    return specification && specification->value.spelling ? &specification->value : NULL;
}

bool word_knows_feature(const Word *word, Symbol feature) {
    return find(word, feature) ||
           (word->data_features && g_ptr_array_find(word->data_features, feature, NULL)) ||
           (word->input && word_knows_feature(word->input, feature));
}

static Symbol spelling_of(const Word *word, Symbol feature) {
    const Specification *specification = find(word, feature);
    return specification ? specification->value.spelling : NULL;
}

bool words_share(const Word *a, const Word *b, Symbol feature) {
    Symbol spelling = spelling_of(a, feature);
    return spelling && spelling == spelling_of(b, feature);
}

bool word_fits(const Word *word, const Word *description) {
    for (size_t i = 0; i < description->n_specifications; i++) {
        const Specification *wanted = &description->specifications[i];
        if (spelling_of(word, wanted->feature) != wanted->value.spelling) {
            return false;
        }
    }
    return !description->form || description->form == word->form;
}

bool words_look_alike(const Word *a, const Word *b) {
    return a->form == b->form && a->n_specifications == b->n_specifications && word_fits(a, b);
}

guint word_look_hash(const Word *word) {
    uint64_t hash = (uintptr_t)word->form;
    for (size_t i = 0; i < word->n_specifications; i++) {
        const Specification *each = &word->specifications[i];
        uint64_t pair =
            ((uintptr_t)each->feature * 31 + (uintptr_t)each->value.spelling) * 0x9E3779B97F4A7C15U;
        hash += pair ^ (pair >> 29); /* a sum, since the order does not matter */
    }
    return (guint)(hash ^ (hash >> 32));
}

Symbol word_bundle_label(const Word *word) {
    g_autoptr(GString) label = g_string_new(NULL);
    specifications_append(label, word->specifications, word->n_specifications);
    return symbol(label->str);
}

Symbol word_label(const Word *word) {
    return word->name ? word->name : word->form ? word->form : word_bundle_label(word);
}
