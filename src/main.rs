mod random; fn main(){}
