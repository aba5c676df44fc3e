use pairwise::Domain;

#[derive(Domain)]
union Neither {
    a: bool,
}

#[derive(Domain)]
enum Empty {}

#[derive(Domain)]
#[weight(2)]
enum OnTheEnum {
    A,
}

#[derive(Domain)]
enum Variants {
    #[values(1)]
    Unit,
    #[values(1)]
    Named { a: u8 },
    #[values(1)]
    #[values(2)]
    Twice(u8),
    #[weight(0)]
    Weightless,
}

#[derive(Domain)]
enum Misplaced {
    Unlisted(u8),
    #[values(1)]
    OnAField(#[values(1)] u8),
    #[pairwise(crate = pairwise)]
    Crate,
    #[exclude(true)]
    Ruled,
    #[range(0..2)]
    Ranged(bool),
}

fn main() {}
