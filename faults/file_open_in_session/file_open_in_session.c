/* Opens a file on a communicator from a session, without MPI_Init. */
#include <mpi.h>
#include <stdio.h>

int main(void)
{
#ifdef MPI_SESSION_NULL
    MPI_Session session;
    MPI_Group group;
    MPI_Comm comm;
    MPI_File file;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "reproducer", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    const int code =
        MPI_File_open(comm, "file_open_in_session.tmp",
                      MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE,
                      MPI_INFO_NULL, &file);
    char text[MPI_MAX_ERROR_STRING];
    int length = 0;
    MPI_Error_string(code, text, &length);
    printf("MPI_File_open: expected success, observed %s\n", text);
    if (code == MPI_SUCCESS)
        MPI_File_close(&file);
    MPI_Comm_free(&comm);
    MPI_Group_free(&group);
    MPI_Session_finalize(&session);
    return code != MPI_SUCCESS;
#else
    puts("this library has no sessions");
    return 77;
#endif
}
