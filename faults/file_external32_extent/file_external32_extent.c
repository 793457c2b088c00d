/* The sizes that the standard's table gives three types in an external32 file. */
#include <mpi.h>
#include <stdio.h>

static int is_wrong(MPI_File file, const char *name, MPI_Datatype type, long expected)
{
    const long zeros[2] = {0};
    MPI_Aint extent = -1;
    MPI_Offset size = -1;
    MPI_File_set_size(file, 0);
    MPI_File_set_view(file, 0, type, type, "external32", MPI_INFO_NULL);
    MPI_File_get_type_extent(file, type, &extent);
    MPI_File_write_at(file, 0, zeros, 2, type, MPI_STATUS_IGNORE);
    MPI_File_get_size(file, &size);
    printf("%s: expected extent %ld, observed %ld; for two, expected %ld bytes, observed %ld\n",
           name, expected, (long)extent, 2 * expected, (long)size);
    return extent != expected || size != 2 * expected;
}

int main(int argc, char **argv)
{
    MPI_File file;
    MPI_Init(&argc, &argv);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_SELF, "file_external32_extent.tmp",
                  MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    int wrong = is_wrong(file, "MPI_LONG", MPI_LONG, 4);
    wrong |= is_wrong(file, "MPI_UNSIGNED_LONG", MPI_UNSIGNED_LONG, 4);
    wrong |= is_wrong(file, "MPI_WCHAR", MPI_WCHAR, 2);
    MPI_File_close(&file);
    MPI_Finalize();
    return wrong;
}
