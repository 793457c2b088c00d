#include "gpu/gpu.h"

#include <stddef.h>

const struct vmb_gpu *vmb_gpu(void)
{
    return NULL;
}
