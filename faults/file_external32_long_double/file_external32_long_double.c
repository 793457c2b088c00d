/* In external32 a long double is IEEE's 16-byte format, most significant byte first. */
#include <mpi.h>
#include <stdio.h>

static int is_wrong(MPI_File file, const char *name, MPI_Datatype type, const void *element,
                    const unsigned char *expected, int bytes)
{
    unsigned char observed[32] = {0};
    MPI_File_set_view(file, 0, type, type, "external32", MPI_INFO_NULL);
    MPI_File_write_at(file, 0, element, 1, type, MPI_STATUS_IGNORE);
    MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL);
    MPI_File_read_at(file, 0, observed, bytes, MPI_BYTE, MPI_STATUS_IGNORE);
    for (int i = 0; i < bytes; i++) {
        if (observed[i] != expected[i]) {
            printf("%s, byte %d: expected %#x, observed %#x\n", name, i, expected[i], observed[i]);
            return 1;
        }
    }
    return 0;
}

int main(int argc, char **argv)
{
    static const long double parts[2] = {1.5L, -2.5L};
    const unsigned char expected[32] = {0x3f, 0xff, 0x80, [16] = 0xc0, 0x00, 0x40};
    MPI_File file;
    MPI_Init(&argc, &argv);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_SELF, "file_external32_long_double.tmp",
                  MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    int wrong = is_wrong(file, "real", MPI_LONG_DOUBLE, parts, expected, 16);
    wrong |= is_wrong(file, "complex", MPI_C_LONG_DOUBLE_COMPLEX, parts, expected, 32);
    MPI_File_close(&file);
    MPI_Finalize();
    return wrong;
}
