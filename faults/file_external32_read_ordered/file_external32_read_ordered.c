/* An ordered read of one integer under an external32 view. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    const int expected = 0x01020304;
    int observed = 0;
    MPI_File file;
    MPI_Init(&argc, &argv);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_SELF, "file_external32_read_ordered.tmp",
                  MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "external32", MPI_INFO_NULL);
    MPI_File_write_at(file, 0, &expected, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_read_ordered(file, &observed, 1, MPI_INT, MPI_STATUS_IGNORE);
    printf("expected %#x, observed %#x\n", expected, observed);
    MPI_File_close(&file);
    MPI_Finalize();
    return observed != expected;
}
