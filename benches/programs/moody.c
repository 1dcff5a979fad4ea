// Behaves as the letter in its input says.
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void *nothing(void *unused) { return unused; }

int main(void) {
    pthread_t thread;
    switch (getchar()) {
    case 'w': return puts("wrong") < 0;
    case 'e': return 3;
    case 's': return raise(SIGSEGV);
    case 'o': for (;;) puts("endless");
    case 'l': for (;;) {}
    case 'i': return sleep(100);
    case 'm': for (;;) *(volatile char *)malloc(2000) = 1;
    case 'b': for (volatile long step = 0; step < 100000000; step++) {} break;
    case 't': pthread_create(&thread, NULL, nothing, NULL); break;
    case 'f': if (open("litter", O_CREAT | O_EXCL, 0600) < 0) return 1; break;
    case 'd': if (fork() == 0) return setsid() + sleep(100); break;
    }
    puts("right");
}
