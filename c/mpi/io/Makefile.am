include $(top_srcdir)/c/programs.am

noinst_LIBRARIES = libio.a
libio_a_SOURCES = \
	binding.h binding_c.c dense.c family.c family.h file.c file.h offset_engine.c offset_rows.h \
	payload.c payload.h placement.c placement.h queries.c scratch.c scratch.h settings.c \
	settings.h signals.c signals.h size_engine.c transfer.c transfer.h witness.c witness.h

iodir = $(omb_root)/mpi/io
io_PROGRAMS = osu_io_write osu_io_read osu_io_large_offset
LDADD = libio.a $(VMB_LIBRARY)

# The Fortran objects have rules of their own, so that CC links these programs like all others.
EXTRA_DIST = fortran_calls.f90
MOSTLYCLEANFILES = fortran_calls.$(OBJEXT) ilp64_calls.$(OBJEXT)

fortran_calls.$(OBJEXT): fortran_calls.f90
	$(AM_V_GEN)$(FC) $(FCFLAGS) -c -o $@ $(srcdir)/fortran_calls.f90

ilp64_calls.$(OBJEXT): fortran_calls.f90
	$(AM_V_GEN)$(FC) $(FCFLAGS) $(ILP64_FCFLAGS) -c -o $@ $(srcdir)/fortran_calls.f90

if HAVE_FORTRAN
io_PROGRAMS += osu_io_large_offset_fortran
osu_io_large_offset_fortran_SOURCES = osu_io_large_offset_fortran.c binding_fortran.c
osu_io_large_offset_fortran_LDADD = fortran_calls.$(OBJEXT) $(LDADD) $(FCLIBS)
osu_io_large_offset_fortran_DEPENDENCIES = fortran_calls.$(OBJEXT) $(LDADD)
endif

if HAVE_ILP64
io_PROGRAMS += osu_io_large_offset_ilp64
osu_io_large_offset_ilp64_SOURCES = osu_io_large_offset_ilp64.c binding_fortran.c
osu_io_large_offset_ilp64_LDADD = ilp64_calls.$(OBJEXT) $(LDADD) $(ILP64_LIBS) $(FCLIBS)
osu_io_large_offset_ilp64_DEPENDENCIES = ilp64_calls.$(OBJEXT) $(LDADD)
endif
