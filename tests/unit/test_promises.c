#include "unit.h"

#include "base/error.h"
#include "gpu/promises.h"

#include <stdlib.h>

#define OPEN_MPI "Open MPI v5.0.8, package: Open MPI"

enum excused {
    NOTHING,
    EARLY_ENDS,
    WRONG_DATA_TOO
};

static enum excused excused(const char *version, bool is_cuda, const char *call)
{
    const struct vmb_excuse excuse = vmb_excuse_for(version, is_cuda, call);
    return excuse.covers_wrong_data ? WRONG_DATA_TOO : excuse.reason ? EARLY_ENDS : NOTHING;
}

TEST(open_mpi_is_held_to_the_list_of_its_transport)
{
    static const char *const transports[] = {"", "^cm", "ucx,ob1", "ucx", "ob1", "^ucx"};
    static const struct {
        const char *call;
        enum excused open, with_ucx, without_ucx;
    } rows[] = {
        {"MPI_Allreduce", NOTHING, NOTHING, NOTHING},
        {"MPI_Bcast_init", NOTHING, NOTHING, NOTHING},
        {"MPI_Ialltoall", NOTHING, NOTHING, EARLY_ENDS},
        {"MPI_Iexscan", NOTHING, NOTHING, WRONG_DATA_TOO},
        {"MPI_Put", NOTHING, EARLY_ENDS, NOTHING},
        {"MPI_Rget", EARLY_ENDS, EARLY_ENDS, EARLY_ENDS},
        {"MPI_Accumulate", WRONG_DATA_TOO, WRONG_DATA_TOO, WRONG_DATA_TOO},
        {"MPI_Allreduce_init", WRONG_DATA_TOO, WRONG_DATA_TOO, WRONG_DATA_TOO},
    };
    for (size_t t = 0; t < VMB_LENGTH(transports); t++) {
        setenv("OMPI_MCA_pml", transports[t], 1);
        for (size_t i = 0; i < VMB_LENGTH(rows); i++) {
            const enum excused known = t == 3 ? rows[i].with_ucx : rows[i].without_ucx;
            assert_int_equal(excused(OPEN_MPI, true, rows[i].call), t < 3 ? rows[i].open : known);
            assert_int_equal(excused(OPEN_MPI, false, rows[i].call), NOTHING);
            assert_int_equal(excused("MPICH Version: 4.0.2", true, rows[i].call), NOTHING);
        }
    }
}

TEST(only_an_older_romio_is_excused)
{
    assert_int_equal(excused("MPICH Version:\t4.2.3", true, "MPI_File_write"), EARLY_ENDS);
    assert_int_equal(excused("MPICH Version: 3.4", false, "MPI-IO from Fortran"), EARLY_ENDS);
    assert_int_equal(excused("MPICH Version:      4.3.0", true, "MPI_File_write"), NOTHING);
    assert_int_equal(excused("MPICH Version: 5.0.2", true, "MPI_File_read"), NOTHING);
    unsetenv("OMPI_MCA_io");
    assert_int_equal(excused(OPEN_MPI, true, "MPI_File_read"), NOTHING);
    setenv("OMPI_MCA_io", "romio341", 1);
    assert_int_equal(excused(OPEN_MPI, false, "MPI_File_read"), EARLY_ENDS);
    setenv("OMPI_MCA_io", "^ompio", 1);
    assert_int_equal(excused(OPEN_MPI, true, "MPI_File_read"), EARLY_ENDS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(open_mpi_is_held_to_the_list_of_its_transport),
        cmocka_unit_test(only_an_older_romio_is_excused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
