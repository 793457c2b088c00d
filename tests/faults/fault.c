#include "fault.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* PMPI wrappers cannot be handed a context. */
static struct {
    bool is_read, has_struck;
    char kind[64], call[64];
    long rank, at, from, until, every, amount, calls;
    void **copies;
    size_t copy_count;
} plan;

static const char *setting(const char *text, const char *key)
{
    const char *found = strstr(text, key);
    return found ? found + strlen(key) : NULL;
}

static long number_setting(const char *text, const char *key)
{
    const char *value = setting(text, key);
    return value ? strtol(value, NULL, 10) : -1;
}

static void read_plan(void)
{
    const char *text = getenv("VMB_FAULT");
    plan.is_read = true;
    if (!text)
        return;
    const char *call = setting(text, ",call=");
    snprintf(plan.kind, sizeof plan.kind, "%.*s", (int)strcspn(text, ","), text);
    if (call)
        snprintf(plan.call, sizeof plan.call, "%.*s", (int)strcspn(call, ","), call);
    plan.at = number_setting(text, ",at=");
    plan.from = number_setting(text, ",from=");
    plan.until = number_setting(text, ",until=");
    plan.every = number_setting(text, ",every=");
    plan.amount = number_setting(text, ",amount=");
    int rank = 0;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    plan.rank = number_setting(text, ",rank=");
    if (plan.rank >= 0 && plan.rank != rank)
        plan.kind[0] = '\0';
}

/* Leaves some, since MPICH and MVAPICH crash if they cannot set up their buffers on first use. */
static void cap_memory(rlim_t mib_left)
{
    char pages[32] = "";
    FILE *statm = fopen("/proc/self/statm", "r");
    if (!statm || !fgets(pages, sizeof pages, statm))
        abort();
    fclose(statm);
    const rlim_t limit = strtoul(pages, NULL, 10) * (rlim_t)getpagesize() + (mib_left << 20);
    setrlimit(RLIMIT_AS, &(struct rlimit){limit, limit});
}

struct fault fault_begin(const char *call)
{
    const struct fault harmless = {.kind = "", .amount = -1};
    if (!plan.is_read)
        read_plan();
    if (!plan.kind[0] || (plan.call[0] && strcmp(plan.call, call) != 0))
        return harmless;
    plan.calls++;
    if (plan.calls < plan.from || (plan.until > 0 && plan.calls > plan.until) ||
        (plan.at > 0 && plan.calls != plan.at) || (plan.every > 0 && plan.calls % plan.every != 0))
        return harmless;
    if (!plan.has_struck)
        fprintf(stderr, "fault struck: %s in call %ld, %s\n", plan.kind, plan.calls, call);
    plan.has_struck = true;

    const struct fault fault = {plan.kind, plan.amount, PMPI_Wtime()};
    if (fault_is(fault, "crash"))
        raise(SIGSEGV);
    if (fault_is(fault, "kill"))
        raise(SIGKILL);
    if (fault_is(fault, "terminate"))
        kill(getpid(), SIGTERM);
    if (fault_is(fault, "stop"))
        raise(SIGSTOP);
    if (fault_is(fault, "cap-memory") || fault_is(fault, "starve"))
        cap_memory(fault.amount > 0 ? (rlim_t)fault.amount : 1);
    if (fault_is(fault, "delay"))
        usleep((useconds_t)fault.amount);
    while (fault_is(fault, "hang"))
        pause();
    return fault;
}

/* The standard allows it only on the thread that started MPI. Tests look for a mark on disk, since
 * a launcher may drop the last output of a job. */
int MPI_Abort(MPI_Comm comm, int errorcode)
{
    const char *mark = getenv("VMB_ABORT_MARK");
    if (mark)
        mkdir(mark, S_IRWXU);
    return PMPI_Abort(comm, errorcode);
}

bool fault_is(struct fault fault, const char *kind)
{
    return strcmp(fault.kind, kind) == 0;
}

bool fault_planned(const char *kind)
{
    if (!plan.is_read)
        read_plan();
    return strcmp(plan.kind, kind) == 0;
}

bool fault_names(const char *call)
{
    if (!plan.is_read)
        read_plan();
    return strcmp(plan.call, call) == 0;
}

long fault_amount(void)
{
    return plan.amount;
}

int fault_end(struct fault fault, int code)
{
    if (fault_is(fault, "error") || fault_is(fault, "starve") || fault_is(fault, "reject")) {
        const int raised = fault_is(fault, "reject") ? MPI_ERR_OP : MPI_ERR_INTERN;
        PMPI_Comm_call_errhandler(MPI_COMM_WORLD, raised);
        return raised;
    }
    if (fault_is(fault, "decline")) {
        PMPI_Comm_call_errhandler(MPI_COMM_WORLD, MPI_ERR_UNSUPPORTED_OPERATION);
        return MPI_ERR_UNSUPPORTED_OPERATION;
    }
    if (fault_is(fault, "slow")) {
        const double now = PMPI_Wtime();
        const double until = now + (now - fault.started) * (double)fault.amount / 100;
        while (PMPI_Wtime() < until) {
        }
    }
    return code;
}

size_t fault_extent(MPI_Count count, MPI_Datatype type)
{
    MPI_Count lower_bound = 0, extent = 0;
    PMPI_Type_get_extent_x(type, &lower_bound, &extent);
    return (size_t)(count * extent);
}

void fault_flip_bit(struct fault fault, void *buffer, size_t bytes)
{
    if (bytes > 0)
        ((unsigned char *)buffer)[fault.amount >= 0 ? (size_t)fault.amount % bytes : bytes - 1] ^=
            1;
}

void *fault_copy(const void *buffer, size_t bytes)
{
    void **copies = realloc(plan.copies, (plan.copy_count + 1) * sizeof *copies);
    void *copy = malloc(bytes + 1);
    if (!copies || !copy)
        abort();
    plan.copies = copies;
    plan.copies[plan.copy_count++] = copy;
    return memcpy(copy, buffer, bytes);
}
