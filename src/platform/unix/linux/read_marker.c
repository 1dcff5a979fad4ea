/* Marks in a program's output each place where the program reads its standard input, so that its
 * prompts can be told from its results. `engine/compare/prompts.rs` knows the mark.
 *
 * <stdio.h> and <unistd.h> are left out, because they rename some of the functions below. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdarg.h>
#include <stddef.h>
#include <sys/syscall.h>

enum { FROM_START, FROM_HERE, FROM_END };

extern void *stdin, *stdout;
int fflush(void *stream);
long syscall(long number, ...);

static void mark(void) {
    static const char text[] = "\036read\037";
    fflush(stdout);
    syscall(SYS_write, 1, text, sizeof text - 1);
}

/* Gives one word at a time, so that a runtime with a buffer must come back for the next. */
long read(int file, void *buffer, size_t size) {
    const char *bytes = buffer;
    long count = syscall(SYS_read, file, buffer, size), end = 0;
    if (file != 0 || count < 0) return count;
    mark();
    while (end < count && (bytes[end] == ' ' || bytes[end] == '\t')) end++;
    while (end < count && bytes[end] != ' ' && bytes[end] != '\n') end++;
    if (end++ == count) return count;
    return syscall(SYS_lseek, 0, end - count, FROM_HERE) < 0 ? count : end;
}

long __read_chk(int file, void *buffer, size_t size, size_t room) {
    return read(file, buffer, size < room ? size : room);
}

/* Java reads on while more input seems to be ready, and asks for its position to find that out. */
long lseek(int file, long offset, int from) {
    long position = syscall(SYS_lseek, file, offset, from), end;
    if (file != 0 || offset != 0 || from != FROM_HERE || position < 0) return position;
    end = syscall(SYS_lseek, 0, 0L, FROM_END);
    syscall(SYS_lseek, 0, position, FROM_START);
    return end;
}

long lseek64(int file, long offset, int from) { return lseek(file, offset, from); }

/* The C library's own functions do not call the `read` above. */
#define MARKED(type, name, parameters, arguments, stream)                   \
    type name parameters {                                                  \
        if (stream == stdin) mark();                                        \
        return ((type(*) parameters)dlsym(RTLD_NEXT, #name))arguments;      \
    }

MARKED(int, getchar, (void), (), (void *){stdin})
MARKED(int, getc, (void *in), (in), in)
MARKED(int, fgetc, (void *in), (in), in)
MARKED(char *, gets, (char *text), (text), (void *){stdin})
MARKED(char *, fgets, (char *text, int size, void *in), (text, size, in), in)
MARKED(char *, __fgets_chk, (char *text, size_t room, int size, void *in), (text, room, size, in), in)
MARKED(long, getline, (char **text, size_t *size, void *in), (text, size, in), in)
MARKED(long, __getdelim, (char **text, size_t *size, int end, void *in), (text, size, end, in), in)
MARKED(size_t, fread, (void *to, size_t size, size_t count, void *in), (to, size, count, in), in)

#define SCANNER(name, parameters, stream, real)                                          \
    int name parameters {                                                                \
        int (*scan)(void *, const char *, va_list) = dlsym(RTLD_NEXT, #real);            \
        int count;                                                                       \
        va_list targets;                                                                 \
        if (stream == stdin) mark();                                                     \
        va_start(targets, format);                                                       \
        count = scan(stream, format, targets);                                           \
        va_end(targets);                                                                 \
        return count;                                                                    \
    }
#define SCANNERS(prefix)                                                                 \
    SCANNER(prefix##scanf, (const char *format, ...), (void *){stdin}, prefix##vfscanf)  \
    SCANNER(prefix##fscanf, (void *in, const char *format, ...), in, prefix##vfscanf)

SCANNERS()
SCANNERS(__isoc99_)
SCANNERS(__isoc23_)
