#pragma once

/* "MPI_ERR_TRUNCATE", or NULL for a class that MPI 3.1 does not have. */
const char *vmb_error_class_name(int error_class);
