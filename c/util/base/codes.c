#include "base/codes.h"

#include <errno.h>
#include <stddef.h>

#define ROW(constant, name, status) {name, status},

static const struct {
    const char *name;
    int status;
} codes[] = {VMB_CODES(ROW)};

const char *vmb_code_name(enum vmb_code code)
{
    return codes[code].name;
}

int vmb_status_of(enum vmb_code code)
{
    return codes[code].status;
}

enum vmb_code vmb_code_of_errno(int number)
{
    if (number == ENOSPC || number == EDQUOT)
        return VMB_OUT_OF_DISK;
    return number == ENOMEM ? VMB_OUT_OF_MEMORY : VMB_RUNTIME;
}
