/* Counts the elements of an empty message of MPI_FLOAT_INT. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    struct {
        float value;
        int location;
    } pair;
    int elements = -1;
    MPI_Status status;
    MPI_Init(&argc, &argv);
    MPI_Recv(&pair, 1, MPI_FLOAT_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &status);
    MPI_Get_elements(&status, MPI_FLOAT_INT, &elements);
    printf("expected 0 elements, observed %d\n", elements);
    MPI_Finalize();
    return elements != 0;
}
