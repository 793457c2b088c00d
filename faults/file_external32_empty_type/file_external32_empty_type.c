/* A collective external32 write and read of one element of a datatype without data. */
#include <mpi.h>

int main(int argc, char **argv)
{
    int unused = 0;
    MPI_Datatype nothing, empty;
    MPI_File file;
    MPI_Init(&argc, &argv);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_SELF, "file_external32_empty_type.tmp",
                  MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "external32", MPI_INFO_NULL);
    MPI_Type_contiguous(0, MPI_INT, &nothing);
    MPI_Type_create_resized(nothing, 0, sizeof unused, &empty);
    MPI_Type_commit(&empty);
    MPI_File_write_at_all(file, 0, &unused, 1, empty, MPI_STATUS_IGNORE);
    MPI_File_read_at_all(file, 0, &unused, 1, empty, MPI_STATUS_IGNORE);
    MPI_Type_free(&empty);
    MPI_Type_free(&nothing);
    MPI_File_close(&file);
    MPI_Finalize();
    return 0;
}
