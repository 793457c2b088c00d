/* A byte offset under a file type that shows 2 GiB in a row, then skips 4096 bytes. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    const long long block = 1LL << 31;
    MPI_Offset offset = -1;
    MPI_Datatype piece, data, filetype;
    MPI_File file;
    MPI_Init(&argc, &argv);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_SELF, "file_byte_offset_large_block.tmp",
                  MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_Type_contiguous(1 << 20, MPI_BYTE, &piece);
    MPI_Type_contiguous((int)(block >> 20), piece, &data);
    MPI_Type_create_resized(data, 0, block + 4096, &filetype);
    MPI_Type_commit(&filetype);
    MPI_File_set_view(file, 0, MPI_BYTE, filetype, "native", MPI_INFO_NULL);
    MPI_File_get_byte_offset(file, block + 1, &offset);
    printf("byte offset: expected %lld, observed %lld\n", block + 4097, (long long)offset);
    MPI_File_close(&file);
    MPI_Finalize();
    return offset != block + 4097;
}
