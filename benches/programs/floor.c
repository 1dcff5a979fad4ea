// The least that starting programs can cost: `floor JOBS LIST [ARGUMENT...]` runs each
// "PROGRAM INPUT" line of LIST by vfork, exec and wait, with no limits, no sandbox and no look at
// the output.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int work(const char *list_path, char **arguments, int job, int jobs) {
    FILE *list = fopen(list_path, "r");
    char program[4096], input[4096];
    arguments[0] = program;
    int status, nowhere = open("/dev/null", O_WRONLY);
    for (int line = 0; fscanf(list, "%4095s %4095s", program, input) == 2; line++) {
        if (line % jobs != job) continue;
        if (vfork() == 0) {
            dup2(open(input, O_RDONLY), 0);
            dup2(nowhere, 1);
            execv(program, arguments);
            _exit(127);
        }
        if (wait(&status) < 0 || status != 0) return 1;
    }
    return 0;
}

int main(int argc, char **argv) {
    if (argc < 3) return 2;
    int jobs = atoi(argv[1]), status, failed = 0;
    for (int job = 0; job < jobs; job++)
        if (fork() == 0) _exit(work(argv[2], argv + 2, job, jobs));
    while (wait(&status) > 0) failed |= status != 0;
    return failed;
}
