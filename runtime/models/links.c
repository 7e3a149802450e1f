#include "models/links.h"

typedef struct {
    const Store *store;
    const size_t *outputs;
    size_t per_result;
    size_t *places; /* for each output, 1 + the place of its latest link */
} Builder;

static void link_clear(gpointer link) {
    mpz_clear(((Link *)link)->weight);
}

static void add_row(Links *links, const Builder *builder, size_t node, size_t row) {
    size_t result = builder->store->results[row];
    for (size_t i = 0; i < builder->per_result; i++) {
        size_t output =
            builder->outputs ? builder->outputs[result * builder->per_result + i] : result;
        if (builder->places[output] <= links->starts[node]) {
            Link link = {.output = output};
            mpz_init(link.weight);
            g_array_append_val(links->links, link);
            builder->places[output] = links->links->len;
        }
        Link *link = &g_array_index(links->links, Link, builder->places[output] - 1);
        mpz_add(link->weight, link->weight, builder->store->weights.counts[row]);
    }
}

static void add_feature(Links *links, const Builder *builder, size_t f) {
    const Store *store = builder->store;
    size_t n_values = store->features[f].values->len;

    /* The rows with each value, as chains of 1 + a row. */
    g_autofree guint32 *first = g_new0(guint32, n_values);
    g_autofree guint32 *next = g_new(guint32, store->n_rows);
    for (size_t row = store->n_rows; row-- > 0;) {
        guint32 code = store_row(store, row)[f];
        next[row] = first[code];
        first[code] = row + 1;
    }
    for (size_t code = 0; code < n_values; code++) {
        size_t node = store->features[f].first_node + code;
        for (guint32 chain = first[code]; chain != 0; chain = next[chain - 1]) {
            add_row(links, builder, node, chain - 1);
        }
        links->starts[node + 1] = links->links->len;
    }
}

void links_init(Links *links, const Store *store, const size_t *outputs, size_t per_result,
                size_t n_outputs) {
    links->links = g_array_new(false, false, sizeof(Link));
    g_array_set_clear_func(links->links, link_clear);
    links->starts = g_new0(size_t, store->n_nodes + 2);
    g_autofree size_t *places = g_new0(size_t, n_outputs);
    Builder builder = {store, outputs, per_result, places};
    for (size_t f = 0; f < store->n_features; f++) {
        add_feature(links, &builder, f);
    }
    for (size_t row = 0; row < store->n_rows; row++) {
        add_row(links, &builder, store->n_nodes, row);
    }
    links->starts[store->n_nodes + 1] = links->links->len;
}

void links_clear(Links *links) {
    g_array_unref(links->links);
    g_free(links->starts);
}
