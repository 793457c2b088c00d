#include "host_name.h"

#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

static long own_number = -1;

void fault_name_host(long number)
{
    own_number = number;
}

int gethostname(char *name, size_t len)
{
    if (own_number < 0)
        return ((int (*)(char *, size_t))dlsym(RTLD_NEXT, "gethostname"))(name, len);
    snprintf(name, len, "node%ld", own_number);
    return 0;
}
