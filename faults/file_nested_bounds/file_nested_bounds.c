/* Writes of nested datatypes whose bounds are not those of their data. */
#include <mpi.h>
#include <stdio.h>

#define INT ((MPI_Aint)sizeof(int))

/* The type's elements are `first` and `second` integers from the address given. */
static int is_wrong(MPI_File file, const char *name, MPI_Datatype type, int first, int second)
{
    int numbers[64], observed[2] = {0};
    for (int i = 0; i < 64; i++)
        numbers[i] = i - 32;
    MPI_Type_commit(&type);
    MPI_File_write_at(file, 0, &numbers[32], 1, type, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, 0, observed, 2, MPI_INT, MPI_STATUS_IGNORE);
    printf("%s: expected %d %d, observed %d %d\n", name, first, second, observed[0], observed[1]);
    return observed[0] != first || observed[1] != second;
}

int main(int argc, char **argv)
{
    const int one = 1, two = 2, three = 3, zero = 0;
    const MPI_Aint start = 0;
    MPI_Datatype pair, inner, outer;
    MPI_File file;
    MPI_Init(&argc, &argv);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_SELF, "file_nested_bounds.tmp",
                  MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_Type_contiguous(2, MPI_INT, &pair);
    MPI_Type_create_resized(pair, -2 * INT, 6 * INT, &inner);
    MPI_Type_create_resized(inner, -3 * INT, 8 * INT, &outer);
    int wrong = is_wrong(file, "resized twice", outer, 0, 1);

    MPI_Type_create_hindexed(1, &one, (const MPI_Aint[]){INT}, pair, &inner);
    MPI_Type_create_resized(inner, -INT, 5 * INT, &outer);
    wrong |= is_wrong(file, "displaced and resized", outer, 1, 2);

    MPI_Type_create_subarray(1, &three, &one, &zero, MPI_ORDER_C, MPI_INT, &inner);
    MPI_Type_create_hindexed(1, &two, &start, inner, &outer);
    wrong |= is_wrong(file, "two subarrays in a block", outer, 0, 3);
    MPI_File_close(&file);
    MPI_Finalize();
    return wrong;
}
