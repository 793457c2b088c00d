#pragma once

/* From now on gethostname() says "nodeNUMBER". For after MPI_Init, so that MPI knows the real host.
 */
void fault_name_host(long number);
