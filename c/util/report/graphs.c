#include "report/graphs.h"

#include "base/heap.h"
#include "base/sizes.h"
#include "config.h"

#include <errno.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define LARGEST_SMALL_SIZE 8192

struct vmb_series {
    uint64_t size;
    size_t table; /* from 1: a size that comes again starts another */
    char label[256];
    const char *axis;
    double mean;
    struct vmb_samples figures;
};

static uint64_t screen_length(const char *own, const char *slurm, uint64_t usual)
{
    const char *text = getenv(own) ? getenv(own) : getenv(slurm);
    uint64_t length = 0;
    return text && vmb_parse_number(text, 1, 1024, &length, &(struct vmb_error){0}) ? length
                                                                                    : usual;
}

static void set_terminal(FILE *script, enum vmb_graph_format format)
{
    if (format == VMB_GRAPH_TTY)
        fprintf(script, "set terminal dumb nofeed size %" PRIu64 ",%" PRIu64 " noenhanced\n",
                screen_length("OMB_COL_SIZE", "SLURM_PTY_WIN_COL", 120),
                screen_length("OMB_ROW_SIZE", "SLURM_PTY_WIN_ROW", 40));
    else if (format == VMB_GRAPH_PNG)
        fputs("set terminal png size 2048,1080 noenhanced\n", script);
    else
        fputs("set terminal pdfcairo size 12,6.33 noenhanced\n", script);
}

/* "NAME", `middle`, "-2" for the second table, and ".png". A PDF has one file for all. */
static void name_image(FILE *script, const struct vmb_graphs *graphs, const char *middle,
                       size_t table)
{
    fprintf(script, "set output '%s%s", graphs->program, middle);
    if (table > 1)
        fprintf(script, "-%zu", table);
    fputs(".png'\n", script);
}

static void plot_row(FILE *script, const struct vmb_graphs *graphs, const struct vmb_series *series,
                     enum vmb_graph_format format)
{
    const bool needs_label = graphs->series[graphs->count - 1].table > 1;
    char middle[24];
    snprintf(middle, sizeof middle, "-%" PRIu64, series->size);
    if (format == VMB_GRAPH_PNG)
        name_image(script, graphs, middle, series->table);
    /* The axes are given, since gnuplot warns of one that has a single value. */
    fprintf(script,
            "set title 'Size: %" PRIu64 ", Avg:%.2f%s%s'\n"
            "set border back\nset xlabel 'Iteration Count'\nset ylabel '%s'\n"
            "plot [0:%zu] [0:] '-' with %s notitle\n",
            series->size, series->mean, needs_label ? "; " : "", needs_label ? series->label : "",
            series->axis, series->figures.count + 1,
            format == VMB_GRAPH_TTY ? "points" : "linespoints");
    for (size_t i = 0; i < series->figures.count; i++)
        fprintf(script, "%zu %g\n", i + 1, series->figures.value[i]);
    fputs("e\n", script);
}

static bool is_in_overview(const struct vmb_series *series, size_t table, bool is_large)
{
    return series->table == table && series->size > 0 &&
           (series->size > LARGEST_SMALL_SIZE) == is_large;
}

static void plot_overview(FILE *script, const struct vmb_graphs *graphs, size_t table,
                          bool is_large, enum vmb_graph_format format)
{
    const struct vmb_series *first = graphs->series, *end = first + graphs->count;
    while (first < end && !is_in_overview(first, table, is_large))
        first++;
    if (first == end)
        return;
    if (format == VMB_GRAPH_PNG)
        name_image(script, graphs, is_large ? "3D1" : "3D0", table);
    fprintf(script,
            "set title '%s Message Size'\nset logscale x 2\nset logscale z\n"
            "set xlabel 'Size'\nset ylabel 'Iteration Count'\nset zlabel '%s'\n"
            "splot [%g:] [0:] '-' with lines palette notitle\n",
            is_large ? "Large" : "Small", first->axis, 0.5 * (double)first->size);
    for (const struct vmb_series *series = first; series < end; series++) {
        for (size_t i = 0; is_in_overview(series, table, is_large) && i < series->figures.count;
             i++)
            fprintf(script, "%" PRIu64 " %zu %g\n", series->size, i + 1, series->figures.value[i]);
        fputs("\n\n", script);
    }
    fputs("e\n", script);
}

static void write_plots(FILE *script, const struct vmb_graphs *graphs, enum vmb_graph_format format)
{
    if (format == VMB_GRAPH_PDF)
        fprintf(script, "set output '%s.pdf'\n", graphs->program);
    for (size_t i = 0; i < graphs->count; i++)
        plot_row(script, graphs, &graphs->series[i], format);
    for (size_t table = 1;
         format != VMB_GRAPH_TTY && table <= graphs->series[graphs->count - 1].table; table++) {
        plot_overview(script, graphs, table, false, format);
        plot_overview(script, graphs, table, true, format);
    }
}

/* Returns 0, the errno of a failed start, or -1 if gnuplot failed and has said why. */
static int run_gnuplot(FILE *script)
{
    char *const arguments[] = {VMB_GNUPLOT, "--default-settings", "/dev/stdin", NULL};
    posix_spawn_file_actions_t actions;
    pid_t child = 0;
    int status = 0;
    if (fflush(script) != 0 || ferror(script) || fflush(stdout) != 0)
        return errno;
    rewind(script);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(script), STDIN_FILENO);
    const int failure = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        return failure;
    return TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && status == 0 ? 0 : -1;
}

/* Before there are rows, this only tries the terminals. */
static int draw(const struct vmb_graphs *graphs)
{
    FILE *script = tmpfile();
    if (!script)
        return errno;
    for (enum vmb_graph_format format = 0; format < VMB_GRAPH_FORMATS; format++) {
        if (!(graphs->formats & 1U << format))
            continue;
        set_terminal(script, format);
        if (graphs->count > 0)
            write_plots(script, graphs, format);
        fputs("unset output\nreset\n", script);
    }
    const int failure = run_gnuplot(script);
    fclose(script);
    return failure;
}

bool vmb_graphs_open(struct vmb_graphs *graphs, const char *program, unsigned formats,
                     struct vmb_error *error)
{
    const struct vmb_graphs empty = {.program = program, .formats = formats};
    const int failure = draw(&empty);
    if (failure > 0)
        vmb_diagnose(program, "warning: -G draws nothing: cannot run " VMB_GNUPLOT ": %s",
                     strerror(failure));
    if (failure == 0)
        *graphs = empty;
    return failure >= 0 || vmb_fail(error, VMB_NO_TERMINAL,
                                    "-G (--graph): this gnuplot lacks a terminal; png needs png, "
                                    "and pdf needs pdfcairo");
}

void vmb_graphs_add(struct vmb_graphs *graphs, uint64_t size, const char *label,
                    const struct vmb_result *result)
{
    if (!graphs->formats || result->timing.iterations == 0)
        return;
    struct vmb_series series = {.size = size,
                                .table =
                                    graphs->count ? graphs->series[graphs->count - 1].table : 1,
                                .axis = vmb_is_bandwidth(result) ? "BW(MB/s)" : "Lat(us)",
                                .mean = vmb_figure(result, result->timing.seconds),
                                .figures = vmb_figures_of_calls(result)};
    for (size_t i = 0; i < graphs->count; i++)
        series.table += graphs->series[i].size == size && graphs->series[i].table == series.table;
    snprintf(series.label, sizeof series.label, "%s", label);
    for (char *c = series.label; (c = strpbrk(c, "'\n\r`"));) /* or it would end gnuplot's string */
        *c = ' ';
    graphs->series = vmb_reallocate(graphs->series, graphs->count + 1, sizeof series);
    graphs->series[graphs->count++] = series;
}

void vmb_graphs_close(struct vmb_graphs *graphs, struct vmb_error *error)
{
    const int failure = graphs->count > 0 ? draw(graphs) : 0;
    if (failure)
        vmb_fail(error, VMB_RUNTIME, "-G (--graph): cannot draw: %s",
                 failure > 0 ? strerror(failure) : "gnuplot failed");
    for (size_t i = 0; i < graphs->count; i++)
        vmb_samples_free(&graphs->series[i].figures);
    free(graphs->series);
}
