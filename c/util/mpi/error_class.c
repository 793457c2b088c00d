#include "mpi/error_class.h"

#include "base/error.h"

#include <mpi.h>
#include <stddef.h>

const char *vmb_error_class_name(int error_class)
{
    static const struct {
        int number;
        const char *name;
    } classes[] = {
// clang-format off
#define CLASS(name) {MPI_ERR_##name, "MPI_ERR_" #name}
        CLASS(BUFFER), CLASS(COUNT), CLASS(TYPE), CLASS(TAG), CLASS(COMM), CLASS(RANK),
        CLASS(REQUEST), CLASS(ROOT), CLASS(GROUP), CLASS(OP), CLASS(TOPOLOGY), CLASS(DIMS),
        CLASS(ARG), CLASS(UNKNOWN), CLASS(TRUNCATE), CLASS(OTHER), CLASS(INTERN), CLASS(IN_STATUS),
        CLASS(PENDING), CLASS(KEYVAL), CLASS(NO_MEM), CLASS(BASE), CLASS(INFO_KEY),
        CLASS(INFO_VALUE), CLASS(INFO_NOKEY), CLASS(SPAWN), CLASS(PORT), CLASS(SERVICE),
        CLASS(NAME), CLASS(WIN), CLASS(SIZE), CLASS(DISP), CLASS(INFO), CLASS(LOCKTYPE),
        CLASS(ASSERT), CLASS(RMA_CONFLICT), CLASS(RMA_SYNC), CLASS(RMA_RANGE), CLASS(RMA_ATTACH),
        CLASS(RMA_SHARED), CLASS(RMA_FLAVOR), CLASS(FILE), CLASS(NOT_SAME), CLASS(AMODE),
        CLASS(UNSUPPORTED_DATAREP), CLASS(UNSUPPORTED_OPERATION), CLASS(NO_SUCH_FILE),
        CLASS(FILE_EXISTS), CLASS(BAD_FILE), CLASS(ACCESS), CLASS(NO_SPACE), CLASS(QUOTA),
        CLASS(READ_ONLY), CLASS(FILE_IN_USE), CLASS(DUP_DATAREP), CLASS(CONVERSION), CLASS(IO),
        // clang-format on
    };
    for (size_t i = 0; i < VMB_LENGTH(classes); i++) {
        if (classes[i].number == error_class)
            return classes[i].name;
    }
    return NULL;
}
