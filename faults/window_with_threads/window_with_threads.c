/* A library that grants MPI_THREAD_MULTIPLE must still make windows. */
#include <mpi.h>

int main(int argc, char **argv)
{
    int level, memory = 0;
    MPI_Win win;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    MPI_Win_create(&memory, sizeof memory, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_free(&win);
    MPI_Finalize();
    return level == MPI_THREAD_MULTIPLE ? 0 : 77;
}
