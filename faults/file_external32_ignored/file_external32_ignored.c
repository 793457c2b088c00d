/* Under external32, an int goes to the file with its high byte first. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    const int number = 0x01020304;
    unsigned char first = 0;
    MPI_File file;
    MPI_Init(&argc, &argv);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_SELF, "file_external32_ignored.tmp",
                  MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "external32", MPI_INFO_NULL);
    MPI_File_write_at(file, 0, &number, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL);
    MPI_File_read_at(file, 0, &first, 1, MPI_BYTE, MPI_STATUS_IGNORE);
    printf("first byte: expected 1, observed %d\n", first);
    MPI_File_close(&file);
    MPI_Finalize();
    return first != 1;
}
