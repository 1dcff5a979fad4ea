// Bug: the array holds half of the largest input.
#include <stdio.h>

static int a[100000];

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &a[i]);
    long long best = a[0], run = 0;
    for (int i = 0; i < n; i++) {
        run = run > 0 ? run + a[i] : a[i];
        if (run > best) best = run;
    }
    printf("%lld\n", best);
}
