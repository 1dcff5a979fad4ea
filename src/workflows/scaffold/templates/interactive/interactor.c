// Called as `interactor INPUT ANSWER FEEDBACK/`. The exit code is the verdict.
#include <stdio.h>

enum { ACCEPTED = 42, WRONG = 43, MAX_GUESSES = 10 };

static int reject(const char *feedback_folder, const char *message) {
    char path[4096];
    snprintf(path, sizeof path, "%sjudgemessage.txt", feedback_folder);
    FILE *file = fopen(path, "w");
    if (file) fputs(message, file);
    return WRONG;
}

int main(int argc, char **argv) {
    FILE *input = argc < 4 ? NULL : fopen(argv[1], "r");
    int secret, guess;
    if (!input || fscanf(input, "%d", &secret) != 1) return 1;
    for (int used = 0; used < MAX_GUESSES; used++) {
        if (scanf("%d", &guess) != 1) return reject(argv[3], "expected a guess");
        puts(guess == secret ? "correct" : guess < secret ? "higher" : "lower");
        fflush(stdout);
        if (guess == secret) return ACCEPTED;
    }
    return reject(argv[3], "out of guesses");
}
