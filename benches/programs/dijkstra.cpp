// The distance from the first vertex to the last, as a contestant would write it.
#include <bits/stdc++.h>
using namespace std;

const long long FAR = 1e18;
vector<pair<int, int>> roads[1001];

int main() {
    int n, m;
    cin >> n >> m;
    for (int i = 0; i < m; i++) {
        int u, v, w;
        cin >> u >> v >> w;
        roads[u].push_back({v, w});
        roads[v].push_back({u, w});
    }
    vector<long long> best(n + 1, FAR);
    priority_queue<pair<long long, int>> nearest;
    best[1] = 0;
    nearest.push({0, 1});
    while (!nearest.empty()) {
        long long distance = -nearest.top().first;
        int u = nearest.top().second;
        nearest.pop();
        if (distance > best[u]) continue;
        for (auto [v, w] : roads[u]) {
            if (distance + w < best[v]) {
                best[v] = distance + w;
                nearest.push({-best[v], v});
            }
        }
    }
    cout << (best[n] == FAR ? -1 : best[n]) << "\n";
}
