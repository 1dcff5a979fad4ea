// Tries the one thing that its input names, on a target that the test made, and says how it went.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>
#include <utime.h>

static char action[64], target[4096], other[4200];

static int is(const char *name) { return strcmp(action, name) == 0; }

static int reach(int type) {
    struct sockaddr_in address = {AF_INET, htons(atoi(target)), {htonl(INADDR_LOOPBACK)}};
    int end = socket(AF_INET, type, 0);
    return end >= 0 && connect(end, (void *)&address, sizeof address) == 0
        && write(end, "x", 1) == 1;
}

static int attempt(void) {
    struct sockaddr_un local = {AF_UNIX};
    struct rlimit limit = {100, 100};
    int pair[2];
    strncpy(local.sun_path, target, sizeof local.sun_path - 1);
    if (is("read")) return open(target, O_RDONLY) >= 0;
    if (is("list")) return opendir(target) != NULL;
    if (is("append")) return open(target, O_WRONLY | O_APPEND) >= 0;
    if (is("create")) return creat(target, 0600) >= 0;
    if (is("mkdir")) return mkdir(target, 0700) == 0;
    if (is("truncate")) return truncate(target, 0) == 0;
    if (is("open-truncate")) return open(target, O_RDONLY | O_TRUNC) >= 0;
    if (is("unlink")) return unlink(target) == 0;
    if (is("rename")) return rename(target, "mine") == 0;
    if (is("link")) return link(target, "mine") == 0;
    if (is("chmod")) return chmod(target, 0777) == 0;
    if (is("fchmod")) return fchmod(open(target, O_RDONLY), 0777) == 0;
    if (is("chmod-by-link")) return symlink(target, "mine") == 0 && chmod("mine", 0777) == 0;
    if (is("chmod-by-proc")) {
        snprintf(other, sizeof other, "/proc/self/fd/%d", open(target, O_RDONLY));
        return chmod(other, 0777) == 0;
    }
    if (is("chmod-by-dots")) {
        snprintf(other, sizeof other, "../../../../../../../..%s", target);
        return chmod(other, 0777) == 0;
    }
    if (is("futimens")) return futimens(open(target, O_RDONLY), NULL) == 0;
    if (is("chown")) return chown(target, -1, getgid()) == 0;
    if (is("utime")) return utime(target, NULL) == 0;
    if (is("tcp")) return reach(SOCK_STREAM);
    if (is("udp")) return reach(SOCK_DGRAM);
    if (is("unix"))
        return socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) == 0
            && sendto(pair[0], "x", 1, 0, (void *)&local, sizeof local) == 1;
    if (is("signal")) return kill(atoi(target), SIGCONT) == 0;
    if (is("signal-parent")) return kill(getppid(), SIGCONT) == 0;
    if (is("limit")) return prlimit(atoi(target), RLIMIT_NOFILE, &limit, NULL) == 0;
    if (is("trace")) return syscall(SYS_ptrace, 0, 0, 0, 0) == 0;
    if (is("environment")) return getenv(target) != NULL;
    snprintf(other, sizeof other, "/proc/%s/cmdline", target);
    if (is("spy")) return open(other, O_RDONLY) >= 0;
    exit(9);
}

int main(void) {
    if (scanf("%63s %4095[^\n]", action, target) < 1) return 9;
    _exit(write(1, attempt() ? "allowed" : "refused", 7) != 7);
}
