/* Non-blocking calls under an external32 view, each against its blocking counterpart. */
#include <mpi.h>
#include <stdio.h>

#define COUNT 625

static int is_wrong(const char *call, const int *numbers)
{
    for (int i = 0; i < COUNT; i++) {
        if (numbers[i] != i + 1) {
            printf("%s, element %d: expected %d, observed %d\n", call, i, i + 1, numbers[i]);
            fflush(stdout); /* the next call may crash */
            return 1;
        }
    }
    return 0;
}

int main(int argc, char **argv)
{
    static int data[COUNT], written[COUNT], read[COUNT];
    MPI_Request request;
    MPI_File file;
    for (int i = 0; i < COUNT; i++)
        data[i] = i + 1;
    MPI_Init(&argc, &argv);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_SELF, "file_external32_nonblocking.tmp",
                  MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "external32", MPI_INFO_NULL);

    MPI_File_iwrite_at(file, 0, data, COUNT, MPI_INT, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, 0, written, COUNT, MPI_INT, MPI_STATUS_IGNORE);
    int wrong = is_wrong("MPI_File_iwrite_at", written);

    MPI_File_write_at(file, 0, data, COUNT, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_iread_at(file, 0, read, COUNT, MPI_INT, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    wrong |= is_wrong("MPI_File_iread_at", read);
    MPI_File_close(&file);
    MPI_Finalize();
    return wrong;
}
