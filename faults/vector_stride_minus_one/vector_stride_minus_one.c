/* A vector whose stride is -1 byte must run backwards. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    const char letters[] = "abcdefg";
    char packed[64], observed[5] = "";
    int size = 0, position = 0;
    MPI_Datatype backwards;
    MPI_Init(&argc, &argv);
    MPI_Type_vector(4, 1, -1, MPI_CHAR, &backwards);
    MPI_Type_commit(&backwards);
    MPI_Pack(&letters[3], 1, backwards, packed, sizeof packed, &size, MPI_COMM_SELF);
    MPI_Unpack(packed, size, &position, observed, 4, MPI_CHAR, MPI_COMM_SELF);
    printf("letters: expected dcba, observed %s\n", observed);
    fflush(stdout);
    MPI_Type_free(&backwards);
    MPI_Finalize();
    return strcmp(observed, "dcba") != 0;
}
