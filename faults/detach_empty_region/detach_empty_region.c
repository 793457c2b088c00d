/* A region of size 0 that a dynamic window accepted must come off it again. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    static char region[8];
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_attach(win, region, 0);
    MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    const int code = MPI_Win_detach(win, region);
    printf("MPI_Win_detach: expected %d, observed %d\n", MPI_SUCCESS, code);
    fflush(stdout);
    MPI_Win_free(&win);
    MPI_Finalize();
    return code != MPI_SUCCESS;
}
