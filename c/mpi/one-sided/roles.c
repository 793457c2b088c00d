/* Who aims at whom. */
#include "base/sizes.h"
#include "synchronize.h"

enum rma_traffic rma_traffic_of(unsigned features, enum rma_sync sync, int origins)
{
    if (features & RMA_IS_BIDIRECTIONAL)
        return RMA_BOTH_WAYS;
    const bool is_latency = !(features & VMB_HAS_WINDOW);
    return is_latency && !rma_is_passive(sync) && origins == 1 ? RMA_PING_PONG : RMA_ONE_WAY;
}

int rma_origins_of(const struct vmb_program *program, const struct vmb_uses *uses, int ranks)
{
    return program->features & RMA_CONTENDS ? (ranks - 1) * (int)vmb_max(1, uses->threads) : 1;
}
