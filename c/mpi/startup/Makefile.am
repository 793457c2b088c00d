include $(top_srcdir)/c/programs.am

noinst_LIBRARIES = libstartup.a
libstartup_a_SOURCES = startup.c startup.h
LDADD = libstartup.a $(VMB_LIBRARY)

startupdir = $(omb_root)/mpi/startup
startup_PROGRAMS = osu_init osu_hello
