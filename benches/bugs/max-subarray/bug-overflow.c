// Bug: the sums are 32 bits wide.
#include <stdio.h>

static int a[200000];

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &a[i]);
    int best = a[0], run = 0;
    for (int i = 0; i < n; i++) {
        run = run > 0 ? run + a[i] : a[i];
        if (run > best) best = run;
    }
    printf("%d\n", best);
}
