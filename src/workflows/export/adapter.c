/* An ICPC output validator round a checker or an interactor that speaks another protocol.
 *
 *     run INPUT ANSWER FEEDBACK/ [credit RULE WORTH MOST] [ARGUMENTS]
 *
 * RULE says what part credit earns: its `share`, nothing (`whole`), or acceptance with no score
 * (`ignore`). Without one it is rejected. WORTH is the score for full credit, and MOST is what a
 * checker that gives absolute points would give then. */
#define _POSIX_C_SOURCE 200809L
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ACCEPTED = 42, REJECTED = 43, BROKEN = 1, TEXT_BYTES = 4096 };
enum protocol { TESTLIB, HYDRO, ICPC, CMS, EXIT_CODE };
enum scale { FRACTION, PERCENT, ABSOLUTE };

struct program {
    enum protocol protocol;
    enum scale scale;
    /* Words in braces are filled in. Null if there is no such program. */
    const char *const *command;
};

/* Each export defines IS_LEGACY, `checker` and `interactor` here. */
#include "adapter.h"

static const char *input, *answer, *feedback, *folder, *rule = "reject";
static char **arguments;
static double worth, most;

static void fail(const char *what) {
    fprintf(stderr, "%s\n", what);
    exit(BROKEN);
}

static char *joined(const char *start, const char *name) {
    char *path = malloc(strlen(start) + strlen(name) + 2);
    if (!path) fail("out of memory");
    sprintf(path, "%s/%s", start, name);
    return path;
}

static FILE *create(const char *name, const char *mode) {
    FILE *file = fopen(joined(feedback, name), mode);
    if (!file) fail("cannot write into the feedback folder");
    return file;
}

/* The start of a file in the feedback folder, which is then removed. Null if there is none. */
static char *take(const char *name) {
    FILE *file = fopen(joined(feedback, name), "rb");
    char *text = calloc(TEXT_BYTES + 1, 1);
    if (!file || !text) return NULL;
    text[fread(text, 1, TEXT_BYTES, file)] = '\0';
    fclose(file);
    remove(joined(feedback, name));
    return text;
}

/* The rest of the first line that begins with `start`. */
static const char *after(const char *text, const char *start) {
    while (strncmp(text, start, strlen(start))) {
        if (!(text = strchr(text, '\n'))) return NULL;
        text++;
    }
    return text + strlen(start);
}

static double number(const char *text) {
    char *end;
    double value = strtod(text, &end);
    if (end == text || !(value >= 0)) fail("the score is not a number");
    return value;
}

static char **command_of(const struct program *program) {
    size_t count = 1;
    for (const char *const *word = program->command; *word; word++) count++;
    for (char **word = arguments; *word; word++) count++;
    const char **words = calloc(count, sizeof *words), **next = words;
    if (!words) fail("out of memory");
    for (const char *const *word = program->command; *word; word++) {
        if (!strcmp(*word, "{arguments}")) {
            for (char **own = arguments; *own; own++) *next++ = *own;
        } else {
            *next++ = !strcmp(*word, "{input}")      ? input
                      : !strcmp(*word, "{answer}")   ? answer
                      : !strcmp(*word, "{feedback}") ? feedback
                      : !strcmp(*word, "{output}")   ? joined(feedback, "adapter.output")
                      : !strncmp(*word, "{here}/", 7) ? joined(folder, *word + 7)
                                                     : *word;
        }
    }
    return (char **)words;
}

/* Returns its exit code. This process holds the pipes open, so that a submission cannot crash on
 * their end before the verdict is given. */
static int run(const struct program *program) {
    int status;
    pid_t child = fork();
    if (child == 0) {
        char **command = command_of(program);
        dup2(fileno(create("adapter.stderr", "wb")), 2);
        if (program == &checker) dup2(fileno(create("adapter.stdout", "wb")), 1);
        execvp(command[0], command);
        perror(command[0]);
        abort();
    }
    if (child < 0) fail("cannot start a process");
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR) fail("cannot wait for the process");
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static double share_of(double points, enum scale scale) {
    if (scale == ABSOLUTE) return points >= most ? points > 0 : points / most;
    if (points > (scale == PERCENT ? 100 : 1)) fail("the score is more than all");
    return scale == PERCENT ? points / 100 : points;
}

/* These give a share of the credit, or a negative number for a rejection. */
static double unless_zero(double share) { return share > 0 ? share : -1; }

static double of_testlib(const struct program *program, int code, const char *said) {
    const char *rest = after(said, "partially correct (");
    /* A rejection may quote the output, which is the contestant's to choose. */
    const char *wrong = after(said, "wrong ");
    if (rest && !(wrong && wrong < rest)) {
        int points = atoi(rest);
        if (points % 256 == code || (points + 50) % 256 == code) {
            return unless_zero(share_of(points, program->scale == ABSOLUTE ? ABSOLUTE : PERCENT));
        }
    }
    if (code == 7 && (rest = after(said, "partial "))) {
        const char *slash = strchr(rest, '/');
        return unless_zero(share_of(number(rest) / (slash ? number(slash + 1) : 1), FRACTION));
    }
    if (code == 7) {
        double points = number((rest = after(said, "points ")) ? rest : said);
        int is_percent = program->protocol == HYDRO && points > 1;
        return unless_zero(share_of(points, is_percent ? PERCENT : program->scale));
    }
    if (code != 0 && code != 1 && code != 2 && code != 4 && code != 8) fail(said);
    return code == 0 ? 1 : -1;
}

static double of_icpc(int code, const char *said) {
    const char *points = take("score.txt"), *share = take("score_multiplier.txt");
    if (code == REJECTED) return -1;
    if (code != ACCEPTED) fail(said);
    if (points) return share_of(number(points), ABSOLUTE);
    return share ? share_of(number(share), FRACTION) : 1;
}

static double judge(const struct program *program) {
    int code = run(program);
    const char *printed = take("adapter.stdout"), *complaint = take("adapter.stderr");
    const char *said = complaint && *complaint ? complaint : printed ? printed : "";
    if (program->protocol == ICPC) return of_icpc(code, said);
    FILE *message = create("judgemessage.txt", "a");
    fputs(said, message);
    fclose(message);
    /* Python ends an uncaught error with exit 1, which would read as a wrong answer. */
    if (code < 0 || (code && after(said, "Traceback (most recent call last)"))) fail(said);
    if (program->protocol == EXIT_CODE) return code == 0 ? 1 : -1;
    if (program->protocol != CMS) return of_testlib(program, code, said);
    if (code || !printed) fail(said);
    return unless_zero(share_of(number(printed), FRACTION));
}

/* A checker that takes the output as a file gets it; an interactor's log starts empty. */
static void store_output(void) {
    FILE *output = create("adapter.output", "wb");
    if (!interactor.command && checker.protocol != ICPC) {
        char chunk[1 << 16];
        for (size_t length; (length = fread(chunk, 1, sizeof chunk, stdin));) {
            if (fwrite(chunk, 1, length, output) < length) fail("cannot store the output");
        }
    }
    if (fclose(output)) fail("cannot store the output");
}

static int conclude(double share) {
    if (share < 0 || (share < 1 && !strcmp(rule, "reject"))) return REJECTED;
    int has_next_pass = !access(joined(feedback, "nextpass.in"), F_OK);
    if (has_next_pass || !strcmp(rule, "reject") || !strcmp(rule, "ignore")) return ACCEPTED;
    if (share < 1 && !strcmp(rule, "whole")) share = 0;
    FILE *score = create(IS_LEGACY ? "score.txt" : "score_multiplier.txt", "w");
    fprintf(score, "%.15g\n", IS_LEGACY ? share * worth : share);
    return fclose(score) ? BROKEN : ACCEPTED;
}

int main(int argc, char **argv) {
    if (argc < 4) fail("expected an input, an answer and a feedback folder");
    const char *slash = strrchr(argv[0], '/');
    folder = slash ? strndup(argv[0], (size_t)(slash - argv[0])) : ".";
    input = argv[1], answer = argv[2], feedback = argv[3], arguments = argv + 4;
    /* BAPCtools adds these two when it checks an answer. A testlib checker would refuse them. */
    if (argc >= 6 && checker.protocol != ICPC && !strcmp(arguments[0], "case_sensitive") &&
        !strcmp(arguments[1], "space_change_sensitive")) {
        arguments += 2;
    }
    if (argv + argc - arguments >= 4 && !strcmp(arguments[0], "credit")) {
        rule = arguments[1], worth = number(arguments[2]), most = number(arguments[3]);
        arguments += 4;
    }
    /* An interactor must outlive a submission that has gone. */
    signal(SIGPIPE, SIG_IGN);
    store_output();
    double share = interactor.command ? judge(&interactor) : 1;
    if (checker.command && share == 1) share = judge(&checker);
    remove(joined(feedback, "adapter.output"));
    return conclude(share);
}
