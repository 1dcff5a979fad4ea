#include <bits/stdc++.h>
using namespace std;
using ll = long long;
#define rep(i, a, b) for (int i = (a); i < (b); i++)
const ll MOD = 998244353;  // bug: 998244353 => 1000000007
void out(ll value) { cout << value << '\n'; }

int main() {
    int n, k;
    string s;
    cin >> n >> k >> s;
    vector<ll> ways(n + 1);
    ways[0] = 1;
    ll window = 1;
    rep(i, 1, n + 1) {  // bug: n + 1 => n
        if (s[i - 1] == '.') ways[i] = window;
        window = (window + ways[i]) % MOD;
        if (i >= k) window = (window - ways[i - k] + MOD) % MOD;  // bug:  + MOD) => )
    }
    out(ways[n]);
}
