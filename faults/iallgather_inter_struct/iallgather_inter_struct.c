/* A non-blocking allgather of a struct with holes between two groups. */
#include <mpi.h>
#include <stdio.h>

#define MEMBERS 6
#define SPAN 16960

int main(int argc, char **argv)
{
    static unsigned char own[SPAN], other[SPAN];
    int lengths[] = {1024, 691, 680, 1311, 572, 952}, rank, wrong = 0;
    const int sizes[] = {2, 2, 4, 1, 4, 2};
    MPI_Aint offsets[] = {770, 3336, 5692, 9603, 11456, 14714};
    MPI_Datatype types[] = {MPI_INT16_T, MPI_UINT16_T, MPI_INT32_T,
                            MPI_UINT8_T, MPI_UINT32_T, MPI_INT16_T};
    MPI_Datatype members, type;
    MPI_Comm inter;
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, 1 - rank, 0, &inter);
    MPI_Type_create_struct(MEMBERS, lengths, offsets, types, &members);
    MPI_Type_create_resized(members, 0, SPAN, &type);
    MPI_Type_commit(&type);
    for (int i = 0; i < SPAN; i++)
        own[i] = (unsigned char)(1 + i % 251);
    MPI_Iallgather(own, 1, type, other, 1, type, inter, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int member = 0; member < MEMBERS; member++) {
        for (int i = 0; i < lengths[member] * sizes[member]; i++)
            wrong += other[offsets[member] + i] != own[offsets[member] + i];
    }
    printf("rank %d: %d wrong bytes\n", rank, wrong);
    MPI_Finalize();
    return wrong != 0;
}
