! A view at 2^31 and at 2^32 + 4096, through a Fortran binding with 8-byte integers:
!   $MPIFC -fdefault-integer-8 file_set_view_ilp64.f90 -lmpi_ilp64
! Without those two options it tries the default binding.
program file_set_view_ilp64
  implicit none
  include 'mpif.h'
  character(*), parameter :: name = 'file_set_view_ilp64.tmp'
  integer(MPI_OFFSET_KIND), parameter :: one = 1
  integer(MPI_OFFSET_KIND), parameter :: places(2) = [ishft(one, 31), ishft(one, 32) + 4096]
  integer(MPI_OFFSET_KIND) :: bytes
  integer :: i, file, code, view_code, status(MPI_STATUS_SIZE)
  logical :: wrong = .false.

  call MPI_Init(code)
  do i = 1, size(places)
    call MPI_File_open(MPI_COMM_SELF, name, MPI_MODE_CREATE + MPI_MODE_EXCL + MPI_MODE_RDWR, &
                       MPI_INFO_NULL, file, code)
    if (code /= MPI_SUCCESS) stop 3
    call MPI_File_set_view(file, places(i), MPI_BYTE, MPI_BYTE, 'native', MPI_INFO_NULL, view_code)
    if (view_code == MPI_SUCCESS) call MPI_File_write(file, i, 4, MPI_BYTE, status, code)
    call MPI_File_close(file, code)
    inquire (file=name, size=bytes) ! not through MPI
    call MPI_File_delete(name, MPI_INFO_NULL, code)
    print '(3(a, i0))', 'file size: expected ', places(i) + 4, ', observed ', bytes, &
      '; error code ', view_code
    wrong = wrong .or. bytes /= places(i) + 4
  end do
  call MPI_Finalize(code)
  if (wrong) stop 1
end program
