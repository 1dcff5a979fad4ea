#include <bits/stdc++.h>
using namespace std;
using ll = long long;
#define rep(i, n) for (int i = 0; i < (n); i++)
template <class T> bool chmin(T &a, T b) { return b < a ? a = b, true : false; }
template <class T> bool chmax(T &a, T b) { return b > a ? a = b, true : false; }
const ll INF = 1e18;  // bug: 1e18 => 1e9

int main() {
    int n, m;
    cin >> n >> m;
    vector<vector<pair<int, ll>>> roads(n);
    rep(i, m) {
        int u, v, w;
        cin >> u >> v >> w;
        roads[u - 1].push_back({v - 1, w});
        roads[v - 1].push_back({u - 1, w});  // bug: {u - 1 => {v - 1
    }
    vector<ll> best(n, INF);
    priority_queue<pair<ll, int>> open;
    auto reach = [&](int town, ll length) {  // bug: ll length => int length
        if (chmin<ll>(best[town], length)) open.push({-length, town});
    };
    reach(0, 0);
    while (!open.empty()) {
        auto [key, town] = open.top();
        open.pop();
        if (-key > best[town]) continue;
        for (auto [next, w] : roads[town]) reach(next, best[town] + w);
    }
    cout << (best[n - 1] == INF ? -1 : best[n - 1]) << endl;
}
