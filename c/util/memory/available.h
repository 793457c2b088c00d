/* How much host memory a run may still take. UINT64_MAX where nothing sets or tells a limit. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define VMB_RESERVE_BYTES (UINT64_C(32) << 20) /* per rank, for chunks, samples and the library */

/* What the node and this process's cgroups have left. `root` is "", or a folder that stands in for
 * /proc and /sys in tests. */
uint64_t vmb_node_memory_available(const char *root);
/* What `ulimit -v` leaves to this process. */
uint64_t vmb_address_space_available(void);
/* Where there is no room for `bytes` more, or NULL. `shared` ones may have to fit in /dev/shm. */
const char *vmb_memory_short_of(uint64_t bytes, bool shared);
