/* Disjoint sets of 0..size-1 (union-find). A set is known by its least member. */
#pragma once

#include <glib.h>

typedef struct {
    size_t size;
    size_t parents[];
} Partition;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Partition, g_free)

/* Each number is alone. */
static inline Partition *partition_new(size_t size) {
    Partition *partition = g_malloc(sizeof(Partition) + size * sizeof(size_t));
    partition->size = size;
    for (size_t i = 0; i < size; i++) {
        partition->parents[i] = i;
    }
    return partition;
}

static inline size_t partition_find(Partition *partition, size_t member) {
    size_t *parents = partition->parents;
    while (parents[member] != member) {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    return member;
}

static inline void partition_join(Partition *partition, size_t a, size_t b) {
    size_t first = partition_find(partition, a), second = partition_find(partition, b);
    partition->parents[MAX(first, second)] = MIN(first, second);
}
