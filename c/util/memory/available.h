/* How much host memory a run may still take. UINT64_MAX where nothing sets or tells a limit. */
#ifndef VMB_MEMORY_AVAILABLE_H
#define VMB_MEMORY_AVAILABLE_H

#include <stdint.h>

/* What the node and this process's cgroups have left. `root` is "", or a folder that stands in for
 * /proc and /sys in tests. */
uint64_t vmb_node_memory_available(const char *root);
/* What `ulimit -v` leaves to this process. */
uint64_t vmb_address_space_available(void);

#endif
