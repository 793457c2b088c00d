include $(top_srcdir)/c/common.am

noinst_LIBRARIES = libvmb.a

# Only run/ uses MPI.
libvmb_a_SOURCES =
libvmb_a_SOURCES += \
	base/error.c \
	base/error.h \
	base/heap.c \
	base/heap.h \
	base/pair_file.c \
	base/pair_file.h \
	base/sizes.c \
	base/sizes.h \
	base/statistics.c \
	base/statistics.h \
	base/text.c \
	base/text.h
libvmb_a_SOURCES += \
	data/layout.c \
	data/layout.h \
	data/operands.c \
	data/operands.h \
	data/pattern.c \
	data/pattern.h \
	data/recipes.c \
	data/shape.c \
	data/shape.h \
	data/types.c \
	data/types.h \
	data/value.c \
	data/value.h \
	data/word_loops.c \
	data/word_loops.h \
	data/word_loops_avx2.c \
	data/word_loops_avx512.c \
	data/word_loops_body.h \
	data/words.h
libvmb_a_SOURCES += \
	memory/available.c \
	memory/available.h \
	memory/buffer.c \
	memory/buffer.h \
	memory/host.c \
	memory/memory.h
libvmb_a_SOURCES += \
	check/region.c \
	check/region.h \
	check/verdict.c \
	check/verdict.h
libvmb_a_SOURCES += \
	options/derived.c \
	options/derived.h \
	options/describe.c \
	options/parser.c \
	options/parser.h \
	options/settings.c \
	options/settings.h \
	options/sweep.c \
	options/sweep.h
libvmb_a_SOURCES += \
	report/output.c \
	report/output.h \
	report/record.c \
	report/record.h \
	report/table.c \
	report/table.h
libvmb_a_SOURCES += \
	run/abort.c \
	run/abort.h \
	run/accelerator.c \
	run/accelerator.h \
	run/budget.c \
	run/budget.h \
	run/cases.c \
	run/cases.h \
	run/derived_type.c \
	run/derived_type.h \
	run/description.c \
	run/description.h \
	run/driver.c \
	run/emit.c \
	run/emit.h \
	run/findings.c \
	run/findings.h \
	run/handles.c \
	run/handles.h \
	run/job.c \
	run/job.h \
	run/main.c \
	run/message.c \
	run/message.h \
	run/program.h \
	run/timing.c \
	run/timing.h \
	run/watchdog.c \
	run/watchdog.h
libvmb_a_SOURCES += \
	gpu/gpu.h \
	gpu/local_rank.c \
	gpu/local_rank.h \
	run/gpu_support.c \
	run/gpu_support.h

EXTRA_DIST = gpu/kernels.cu

if GPU
AM_CPPFLAGS += $(GPU_CPPFLAGS)
libvmb_a_SOURCES += gpu/kernels.h gpu/runtime.c gpu/vendor.h
pkglibexec_PROGRAMS = vmb_gpu_probe
vmb_gpu_probe_SOURCES = gpu/probe.c
vmb_gpu_probe_LDADD = libvmb.a
else
libvmb_a_SOURCES += gpu/none.c
endif

if GPU_KERNELS
libvmb_a_LIBADD = gpu_kernels.o
CLEANFILES = gpu_kernels.o

gpu_kernels.o: $(srcdir)/gpu/kernels.cu $(srcdir)/gpu/kernels.h $(srcdir)/data/words.h $(top_builddir)/config.status
	$(AM_V_GEN)$(GPU_COMPILE) -I$(srcdir) -c -o $@ $(srcdir)/gpu/kernels.cu
endif
