#ifndef VMB_TESTS_IO_NODES_H
#define VMB_TESTS_IO_NODES_H

#include <stddef.h>
#include <stdint.h>

/* A write that only the ranks of this node will see. It replaces the node's last one. */
void fault_write_to_node_cache(int64_t position, const void *data, size_t bytes);

#endif
