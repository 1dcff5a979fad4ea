// Called as `checker INPUT OUTPUT ANSWER`. The exit code is the verdict; stderr is the message.
#include <stdio.h>

enum { ACCEPTED = 0, WRONG = 1, PROBLEM_IS_BROKEN = 3 };

static int verdict(int code, const char *message) {
    fputs(message, stderr);
    return code;
}

int main(int argc, char **argv) {
    if (argc < 4) return verdict(PROBLEM_IS_BROKEN, "expected three files");
    FILE *input = fopen(argv[1], "r"), *output = fopen(argv[2], "r");
    long long n, a, b;
    char extra;
    if (!input || !output || fscanf(input, "%lld", &n) != 1) return verdict(PROBLEM_IS_BROKEN, "cannot read the input");
    if (fscanf(output, "%lld %lld %c", &a, &b, &extra) != 2) return verdict(WRONG, "expected exactly two integers");
    if (a < 1 || b < 1) return verdict(WRONG, "both integers must be positive");
    if (a != n - b) return verdict(WRONG, "their sum is not n");
    return ACCEPTED;
}
