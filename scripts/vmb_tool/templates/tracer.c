/* Linked beside a program, to print its stack. A library's own handler may replace this one. */
#include <execinfo.h>
#include <signal.h>
#include <unistd.h>
static void trace(int number)
{
    void *frames[64];
    backtrace_symbols_fd(frames, backtrace(frames, 64), STDERR_FILENO);
    sleep(1);
    _exit(128 + number);
}
__attribute__((constructor)) static void start(void)
{
    const int signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGALRM};
    void *frame;
    backtrace(&frame, 1); /* loads the unwinder while the heap is whole */
    for (unsigned i = 0; i < sizeof signals / sizeof *signals; i++)
        signal(signals[i], trace);
    alarm(SECONDS);
}
