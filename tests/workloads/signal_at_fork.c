// Preloaded into the recorder, it raises SIGNAL at the moment when the program's process is made.
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#ifndef SIGNAL
#define SIGNAL SIGINT
#endif

static void raiseSignal(void)
{
    (void)raise(SIGNAL);
}

__attribute__((constructor)) static void arm(void)
{
    unsetenv("LD_PRELOAD");
    pthread_atfork(raiseSignal, NULL, NULL);
}
