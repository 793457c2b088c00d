/* Preloaded, this makes any MPI library say that it takes device pointers. */

#define SAY_YES(name)                                                                              \
    int name(void);                                                                                \
    int name(void)                                                                                 \
    {                                                                                              \
        return 1;                                                                                  \
    }

SAY_YES(MPIX_Query_cuda_support)
SAY_YES(MPIX_Query_rocm_support)
SAY_YES(MPIX_Query_hip_support)

int MPIX_GPU_query_support(int kind, int *is_supported);
int MPIX_GPU_query_support(int kind, int *is_supported)
{
    (void)kind;
    *is_supported = 1;
    return 0;
}
