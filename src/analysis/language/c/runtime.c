/* What the probes in a C or C++ submission call. It is compiled as either, under any standard.
 * Each event is written at once among the program's output, so that a crash loses none. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { SITES = 1 << 17, VALUES = 8, STEPS_PER_LOOK = 256, UNSET_BYTE = 0xA5 };
enum { CHANGED = 1, REPORTED = 2, COUNTED_RUNS = 4 };

/* The number of the edit that is switched on. */
unsigned grader_edit;

static int out = 1;
static clock_t half_time;
static int is_late;
static unsigned long steps;
static unsigned char seen[SITES], runs[SITES];
static double states[SITES];
static const char *names[VALUES];
static long double values[VALUES];

static void emit(char event, unsigned site, const char *text) {
    char line[200];
    int length = sprintf(line, "\036%c%u:%.150s\037", event, site, text);
    if (write(out, line, (size_t)length) < 0) _exit(0);
}

static void emit_once(unsigned char flag, char event, unsigned site, const char *text) {
    if (seen[site] & flag) return;
    seen[site] |= flag;
    emit(event, site, text);
}

static void emit_values(int number) {
    char text[150];
    int slot, is_whole;
    for (slot = 0; slot < VALUES; slot++) {
        if (!names[slot]) continue;
        is_whole = values[slot] == (long double)(long)values[slot];
        sprintf(text, is_whole ? "%.60s = %.0Lf" : "%.60s = %Lg", names[slot], values[slot]);
        emit('v', 0, text);
    }
    _exit(128 + number);
}

__attribute__((constructor(101))) static void start(void) {
    const char *edit = getenv("GRADER_EDIT"), *ms = getenv("GRADER_TRACE_MS");
    if (edit) grader_edit = (unsigned)atoi(edit);
    if (ms) half_time = (clock_t)atol(ms) * (CLOCKS_PER_SEC / 2000);
    /* The program may reopen its standard output. */
    if (!edit) out = dup(1);
    if (!edit && !ms) signal(SIGABRT, emit_values);
}

void grader_step(unsigned site) {
    if (runs[site] < COUNTED_RUNS && ++runs[site] != 3) emit('s', site, "");
    if (++steps % STEPS_PER_LOOK || clock() < half_time * (1 + is_late)) return;
    emit(is_late ? 'x' : 'h', 0, "");
    if (is_late) _exit(0);
    is_late = 1;
    memset(seen, 0, sizeof seen);
    memset(runs, 0, sizeof runs);
}

void grader_round(unsigned site, double state) {
    if (state != states[site]) emit_once(CHANGED, 'c', site, "");
    states[site] = state;
    grader_step(site);
}

void grader_printed(unsigned site) {
    fflush(stdout);
    emit('p', site, "");
}

void grader_fill(void *variable, unsigned size) {
    /* A smaller variable may hold this pattern by right. */
    memset(variable, size < 4 ? 0 : UNSET_BYTE, size);
}

void grader_read(unsigned site, void *variable, unsigned size) {
    unsigned index;
    for (index = 0; index < size; index++) {
        if (size < 4 || ((unsigned char *)variable)[index] != UNSET_BYTE) return;
    }
    emit_once(REPORTED, 'u', site, "");
    /* It goes on as it would with luck, so that its other faults show too. */
    memset(variable, 0, size);
}

void grader_scanned(unsigned site, int wanted, int got) {
    char text[20];
    if (got >= wanted) return;
    sprintf(text, "%d", feof(stdin) ? -1 : got);
    emit_once(REPORTED, 'f', site, text);
}

int64_t grader_narrowed(unsigned site, int64_t value) {
    char text[60];
    if (value != (int)value) {
        sprintf(text, "%.0Lf does not fit in int", (long double)value);
        emit_once(REPORTED, 'o', site, text);
    }
    return value;
}

void grader_value(unsigned slot, const char *name, long double value) {
    names[slot] = name;
    values[slot] = value;
}

#ifdef __cplusplus
}
#endif
