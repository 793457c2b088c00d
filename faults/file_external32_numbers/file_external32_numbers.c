/* Under external32, every number of an array goes to the file with its high byte first. */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define COUNT 4

/* The machine's own order is taken to be the low byte first. */
static int is_wrong(MPI_File file, const char *name, MPI_Datatype type, const void *numbers,
                    int size)
{
    unsigned char native[COUNT * 8] = {0}, observed[COUNT * 8] = {0};
    memcpy(native, numbers, (size_t)size * COUNT);
    MPI_File_set_view(file, 0, type, type, "external32", MPI_INFO_NULL);
    MPI_File_write_at(file, 0, numbers, COUNT, type, MPI_STATUS_IGNORE);
    MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL);
    MPI_File_read_at(file, 0, observed, COUNT * size, MPI_BYTE, MPI_STATUS_IGNORE);
    for (int i = 0; i < COUNT * size; i++) {
        const unsigned char expected = native[i - i % size + size - 1 - i % size];
        if (observed[i] != expected) {
            printf("%s, byte %d: expected %#x, observed %#x\n", name, i, expected, observed[i]);
            return 1;
        }
    }
    return 0;
}

int main(int argc, char **argv)
{
    const int64_t integers[COUNT] = {0x0102030405060708, 0x1112131415161718, -3,
                                     0x7080808080808080};
    const float floats[COUNT] = {0.1F, 0.2F, -0.3F, 0.7F};
    const double doubles[COUNT] = {0.1, 0.2, -0.3, 0.7};
    MPI_File file;
    MPI_Init(&argc, &argv);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_SELF, "file_external32_numbers.tmp",
                  MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    int wrong = is_wrong(file, "int64_t", MPI_INT64_T, integers, sizeof *integers);
    wrong |= is_wrong(file, "float", MPI_FLOAT, floats, sizeof *floats);
    wrong |= is_wrong(file, "double", MPI_DOUBLE, doubles, sizeof *doubles);
    MPI_File_close(&file);
    MPI_Finalize();
    return wrong;
}
