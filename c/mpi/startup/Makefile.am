noinst_LIBRARIES = libstartup.a
libstartup_a_SOURCES = startup.c

programs = osu_hello osu_init
startupdir = $(omb_root)/mpi/startup
startup_SCRIPTS = $(programs)

include $(top_srcdir)/c/family.am
