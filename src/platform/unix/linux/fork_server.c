/* The part of a fork server that lives in the program's own process. `resident.rs` is the other
 * side, and describes the protocol.
 *
 * It is loaded into programs that use any C library, so it is linked against none, and calls only
 * a few functions that they all have. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The descriptors that a server starts with. */
enum { CHANNEL = 3, ORDERS = 4, THIS_LIBRARY = 5 };
enum { STREAMS = 3, FILTER_LENGTH = 10, MAX_WORDS_BYTES = 16384 };
/* These are the same on every architecture, but old headers lack them. */
enum { LANDLOCK_RESTRICT_SELF = 446, SET_MODE_FILTER = 1, FLAG_SPEC_ALLOW = 4 };

/* The start of a request. The run's arguments and variables follow it. */
struct header {
    uint64_t cpu_seconds, file_bytes, has_filter;
    uint64_t filter[FILTER_LENGTH];
};

static void tell(int32_t number) {
    if (syscall(SYS_write, CHANNEL, &number, sizeof number) != sizeof number) _exit(1);
}

/* A run that is not confined must not start. The launcher sees the number, and gives no verdict. */
static void require(int is_true) {
    if (is_true) return;
    tell(-1);
    _exit(1);
}

/* Takes over the next run's streams. Returns its Landlock rules, or -1 if it has none. */
static int receive(struct header *header) {
    union {
        struct cmsghdr aligned;
        char bytes[CMSG_SPACE((STREAMS + 1) * sizeof(int))];
    } control;
    struct iovec body = {header, sizeof *header};
    struct msghdr message = {.msg_iov = &body, .msg_iovlen = 1, .msg_control = &control};
    message.msg_controllen = sizeof control;
    require(syscall(SYS_recvmsg, CHANNEL, &message, 0) == sizeof *header);
    require(message.msg_controllen >= CMSG_LEN(STREAMS * sizeof(int)));
    int *files = (int *)CMSG_DATA(&control.aligned);
    for (int stream = 0; stream < STREAMS; stream++) {
        require(syscall(SYS_dup3, files[stream], stream, 0) == stream);
        syscall(SYS_close, files[stream]);
    }
    return control.aligned.cmsg_len > CMSG_LEN(STREAMS * sizeof(int)) ? files[STREAMS] : -1;
}

/* The server's own limit stays if it is lower. */
static void lower_limit(int resource, uint64_t value) {
    uint64_t limit[2] = {value, value};
    syscall(SYS_prlimit64, 0, resource, limit, 0);
}

static void confine(void) {
    struct header header;
    require(!syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0));
    int rules = receive(&header);
    lower_limit(RLIMIT_CPU, header.cpu_seconds);
    lower_limit(RLIMIT_FSIZE, header.file_bytes);
    if (rules >= 0) {
        require(!syscall(LANDLOCK_RESTRICT_SELF, rules, 0));
        syscall(SYS_close, rules);
    }
    if (header.has_filter) {
        struct {
            unsigned short length;
            uint64_t *instructions;
        } filter = {FILTER_LENGTH, header.filter};
        require(!syscall(SYS_seccomp, SET_MODE_FILTER, FLAG_SPEC_ALLOW, &filter));
    }
}

/* Forks once for each order. It returns only in the children, each confined for its run. */
static void serve(void) {
    /* The launcher is each child's parent, so that only the kernel says what a run has used. */
    long flags = CLONE_PARENT | SIGCHLD, child;
    /* glibc keeps a copy of the thread's id at this address, which its own `fork` corrects. */
    int *thread_id = 0;
    syscall(SYS_prctl, PR_GET_TID_ADDRESS, &thread_id, 0, 0, 0);
    if (thread_id && *thread_id == syscall(SYS_gettid)) {
        flags |= CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID;
    }
    syscall(SYS_close, THIS_LIBRARY);
    tell(0);
    do {
        char order;
        if (syscall(SYS_read, ORDERS, &order, 1) != 1) _exit(0);
        /* x86-64 takes the address as the fourth argument, and ARM64 as the fifth. */
        child = syscall(SYS_clone, flags, 0, 0, thread_id, thread_id);
        if (child) tell((int32_t)child);
    } while (child);
    syscall(SYS_close, ORDERS);
    confine();
}

/* For Python, whose `os.fork` calls this and then repairs the interpreter's state in the child. */
pid_t fork(void) {
    if (!getenv("GRADER_SERVE_AT_FORK")) return ((pid_t (*)(void))dlsym(RTLD_NEXT, "fork"))();
    unsetenv("GRADER_SERVE_AT_FORK");
    serve();
    return 0;
}

/* Reads the run's words, sets its variables, and returns its arguments after `program`. */
static char **take_arguments(char *program, int *count) {
    static char words[MAX_WORDS_BYTES], *arguments[MAX_WORDS_BYTES / 2 + 2];
    long length = syscall(SYS_read, CHANNEL, words, sizeof words);
    require(length > 0);
    syscall(SYS_close, CHANNEL);
    arguments[0] = program;
    *count = 1;
    for (char *word = words; *word; word += strlen(word) + 1) {
        if (*word == 'a') arguments[(*count)++] = word + 1;
        if (*word == 'e') putenv(word + 1);
    }
    return arguments;
}

typedef int Start(void *, int, char **, void *, void *, void *, void *);
Start __libc_start_main;

/* For a compiled program. Its libraries are ready now, and its own constructors have not run. */
int __libc_start_main(void *main, int count, char **arguments, void *init, void *fini,
                      void *loader_fini, void *stack_end) {
    Start *start = (Start *)dlsym(RTLD_NEXT, "__libc_start_main");
    unsetenv("LD_PRELOAD");
    unsetenv("LD_BIND_NOW");
    if (getenv("GRADER_SERVE_AT_MAIN")) {
        unsetenv("GRADER_SERVE_AT_MAIN");
        serve();
        arguments = take_arguments(arguments[0], &count);
    }
    return start(main, count, arguments, init, fini, loader_fini, stack_end);
}

/* For the JVM, which loads this library as an agent and looks for native methods in it. */
int Agent_OnLoad(void *machine, char *options, void *reserved) {
    (void)machine, (void)options, (void)reserved;
    return 0;
}

/* Reports the last run's exit code, and waits for the next run. */
void Java_GraderServer_awaitRun(void *environment, void *type, int32_t exit_code) {
    struct header header;
    (void)environment, (void)type;
    tell(exit_code);
    receive(&header);
}
