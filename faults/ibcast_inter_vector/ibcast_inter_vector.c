/* Rank 1 of a group of two broadcasts a vector to the other group, without blocking. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Comm group, inter;
    MPI_Datatype vector;
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank / 2, rank, &group);
    MPI_Intercomm_create(group, 0, MPI_COMM_WORLD, rank < 2 ? 2 : 0, 0, &inter);
    MPI_Type_vector(2, 3, 5, MPI_CHAR, &vector);
    MPI_Type_commit(&vector);
    char text[] = "abc..def";
    if (rank == 2)
        memset(text, '.', strlen(text));
    MPI_Ibcast(text, 1, vector,
               rank == 2   ? 1
               : rank == 1 ? MPI_ROOT
                           : MPI_PROC_NULL,
               inter, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    printf("rank %d: expected abc..def, observed %s\n", rank, text);
    MPI_Finalize();
    return strcmp(text, "abc..def") != 0;
}
