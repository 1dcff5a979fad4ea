// Bug: elements are compared as floats, which keep 24 bits.
#include <stdio.h>

static int n, a[100000];

static int count_below(float limit) {
    int left = 0, right = n;
    while (left < right) {
        int middle = (left + right) / 2;
        if (a[middle] < limit) left = middle + 1;
        else right = middle;
    }
    return left;
}

int main(void) {
    int q, low, high;
    scanf("%d %d", &n, &q);
    for (int i = 0; i < n; i++) scanf("%d", &a[i]);
    while (q-- && scanf("%d %d", &low, &high) == 2)
        printf("%d\n", count_below(high + 1) - count_below(low));
}
