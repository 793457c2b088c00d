/* Hands each call to fortran_calls.f90, whichever size of integer that was compiled with. */
#include "binding.h"

int vmb_f_set_view(int64_t file, int64_t displacement, int64_t etype, int64_t filetype);
int vmb_f_seek(int64_t file, int64_t offset, int whence);
int vmb_f_transfer(int64_t file, int form, int64_t offset, void *buffer, int64_t count,
                   int64_t datatype, void *status);
int vmb_f_get_count(const void *status, int64_t datatype, int64_t *count);
int vmb_f_sync(int64_t file);
int vmb_f_ask(int64_t file, int question, int64_t *number);

static int set_view(MPI_File file, int64_t displacement, MPI_Datatype etype, MPI_Datatype filetype)
{
    return vmb_f_set_view(MPI_File_c2f(file), displacement, MPI_Type_c2f(etype),
                          MPI_Type_c2f(filetype));
}

static int seek(MPI_File file, int64_t offset, enum io_whence whence)
{
    return vmb_f_seek(MPI_File_c2f(file), offset, (int)whence);
}

static int transfer(MPI_File file, const struct io_call *call, union io_status *status)
{
    const int form = 6 * (int)call->direction + 3 * call->has_offset + (int)call->mode;
    return vmb_f_transfer(MPI_File_c2f(file), form, call->offset, call->buffer,
                          (int64_t)call->count, MPI_Type_c2f(call->datatype), status->fortran);
}

static int get_count(const union io_status *status, MPI_Datatype datatype, int64_t *count)
{
    return vmb_f_get_count(status->fortran, MPI_Type_c2f(datatype), count);
}

static int sync_file(MPI_File file)
{
    return vmb_f_sync(MPI_File_c2f(file));
}

static int ask(MPI_File file, enum io_question question, int64_t *number)
{
    return vmb_f_ask(MPI_File_c2f(file), (int)question, number);
}

const struct io_binding io_fortran_binding = {
    .set_view = set_view,
    .seek = seek,
    .transfer = transfer,
    .get_count = get_count,
    .sync = sync_file,
    .ask = ask,
};
