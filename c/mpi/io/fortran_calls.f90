! MPI's Fortran calls, for binding_fortran.c. Compiled with default integers and, for ILP64, with
! 8-byte ones: int() gives whichever is in force. mpif.h serves both; the mpi module does not.
! Each function returns MPI's error code.

function vmb_f_set_view(file, displacement, etype, filetype) result(outcome) bind(c)
  use, intrinsic :: iso_c_binding
  implicit none
  include 'mpif.h'
  integer(c_int64_t), value :: file, displacement, etype, filetype
  integer(c_int) :: outcome
  integer :: code
  call MPI_File_set_view(int(file), int(displacement, MPI_OFFSET_KIND), int(etype), &
                         int(filetype), 'native', MPI_INFO_NULL, code)
  outcome = int(code, c_int)
end function

function vmb_f_seek(file, offset, whence) result(outcome) bind(c)
  use, intrinsic :: iso_c_binding
  implicit none
  include 'mpif.h'
  integer(c_int64_t), value :: file, offset
  integer(c_int), value :: whence
  integer(c_int) :: outcome
  integer, parameter :: constants(0:2) = [MPI_SEEK_SET, MPI_SEEK_CUR, MPI_SEEK_END]
  integer :: code
  call MPI_File_seek(int(file), int(offset, MPI_OFFSET_KIND), constants(whence), code)
  outcome = int(code, c_int)
end function

function vmb_f_transfer(file, form, offset, buffer, count, datatype, status_place) &
    result(outcome) bind(c)
  use, intrinsic :: iso_c_binding
  implicit none
  include 'mpif.h'
  integer(c_int64_t), value :: file, offset, count, datatype
  integer(c_int), value :: form ! 6 x direction + 3 x has_offset + mode
  integer(c_int8_t) :: buffer(*)
  type(c_ptr), value :: status_place
  integer(c_int) :: outcome
  integer(MPI_OFFSET_KIND) :: at
  integer, pointer :: status(:)
  integer :: handle, n, element, request, code
  call c_f_pointer(status_place, status, [MPI_STATUS_SIZE])
  at = offset
  handle = int(file)
  n = int(count)
  element = int(datatype)
  select case (form)
  case (0); call MPI_File_write(handle, buffer, n, element, status, code)
  case (1); call MPI_File_write_all(handle, buffer, n, element, status, code)
  case (2); call MPI_File_iwrite(handle, buffer, n, element, request, code)
  case (3); call MPI_File_write_at(handle, at, buffer, n, element, status, code)
  case (4); call MPI_File_write_at_all(handle, at, buffer, n, element, status, code)
  case (5); call MPI_File_iwrite_at(handle, at, buffer, n, element, request, code)
  case (6); call MPI_File_read(handle, buffer, n, element, status, code)
  case (7); call MPI_File_read_all(handle, buffer, n, element, status, code)
  case (8); call MPI_File_iread(handle, buffer, n, element, request, code)
  case (9); call MPI_File_read_at(handle, at, buffer, n, element, status, code)
  case (10); call MPI_File_read_at_all(handle, at, buffer, n, element, status, code)
  case (11); call MPI_File_iread_at(handle, at, buffer, n, element, request, code)
  end select
  if (mod(int(form), 3) == 2 .and. code == MPI_SUCCESS) call MPI_Wait(request, status, code)
  outcome = int(code, c_int)
end function

function vmb_f_get_count(status_place, datatype, count) result(outcome) bind(c)
  use, intrinsic :: iso_c_binding
  implicit none
  include 'mpif.h'
  type(c_ptr), value :: status_place
  integer(c_int64_t), value :: datatype
  integer(c_int64_t), intent(out) :: count
  integer(c_int) :: outcome
  integer, pointer :: status(:)
  integer :: answer, code
  call c_f_pointer(status_place, status, [MPI_STATUS_SIZE])
  call MPI_Get_count(status, int(datatype), answer, code)
  count = answer
  outcome = int(code, c_int)
end function

function vmb_f_sync(file) result(outcome) bind(c)
  use, intrinsic :: iso_c_binding
  implicit none
  integer(c_int64_t), value :: file
  integer(c_int) :: outcome
  integer :: code
  call MPI_File_sync(int(file), code)
  outcome = int(code, c_int)
end function

function vmb_f_ask(file, question, number) result(outcome) bind(c)
  use, intrinsic :: iso_c_binding
  implicit none
  include 'mpif.h'
  integer(c_int64_t), value :: file
  integer(c_int), value :: question
  integer(c_int64_t), intent(inout) :: number ! the argument, then the answer
  integer(c_int) :: outcome
  integer(MPI_OFFSET_KIND) :: argument, answer
  integer :: code
  argument = number
  answer = -1
  select case (question)
  case (0); call MPI_File_set_size(int(file), argument, code)
  case (1); call MPI_File_get_size(int(file), answer, code)
  case (2); call MPI_File_get_position(int(file), answer, code)
  case (3); call MPI_File_get_byte_offset(int(file), argument, answer, code)
  end select
  number = answer
  outcome = int(code, c_int)
end function
