noinst_LIBRARIES = libstartup.a
libstartup_a_SOURCES = startup.c startup.h

# Each of these files is a program.
libstartup_a_SOURCES += osu_hello.c osu_init.c

programs = $(basename $(filter osu_%,$(libstartup_a_SOURCES)))
startupdir = $(omb_root)/mpi/startup
startup_SCRIPTS = $(programs)

include $(top_srcdir)/c/family.am
