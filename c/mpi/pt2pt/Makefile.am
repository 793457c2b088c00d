noinst_LIBRARIES = libpt2pt.a
libpt2pt_a_SOURCES = check.c family.c instance.c instance.h options.c pt2pt.h traffic.c

# Each of these files is a program.
libpt2pt_a_SOURCES += \
	osu_bibw.c osu_bibw_persistent.c osu_bw.c osu_bw_persistent.c osu_latency.c \
	osu_latency_persistent.c osu_mbw_mr.c osu_multi_lat.c

programs = $(basename $(filter osu_%,$(libpt2pt_a_SOURCES)))
pt2ptdir = $(omb_root)/mpi/pt2pt
pt2pt_SCRIPTS = $(filter-out %_persistent,$(programs))
persistentdir = $(pt2ptdir)/persistent
persistent_SCRIPTS = $(filter %_persistent,$(programs))

include $(top_srcdir)/c/family.am
