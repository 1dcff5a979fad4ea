const MOD: i64 = 998_244_353;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let words: Vec<&str> = input.split_whitespace().collect();
    let n: usize = words[0].parse().unwrap();
    let k: usize = words[1].parse().unwrap();
    let s = words[2].as_bytes();
    let mut ways = vec![0; n + 1];
    ways[0] = 1;
    for i in 1..=n {
        let mut sum = 0;
        for step in 1..k.min(i) + 1 { // bug:  + 1 =>
            sum += ways[i - step];
        }
        if s[i - 1] == b'.' { // bug: == => !=
            ways[i] = sum % MOD; // bug:  % MOD =>
        }
    }
    println!("{}", ways[n]);
}
