use pairwise::Domain;

#[derive(Domain)]
struct NotAnEnum(bool);

#[derive(Domain)]
enum Empty {}

#[derive(Domain)]
#[weight(2)]
enum OnTheEnum {
    A,
}

#[derive(Domain)]
enum Variants {
    Unlisted(u8),
    #[values(1)]
    Unit,
    #[values(1)]
    Named { a: u8 },
    OnAField(#[values(1)] u8),
    #[values(1)]
    #[values(2)]
    Twice(u8),
    #[weight(0)]
    Weightless,
    #[pairwise(crate = pairwise)]
    Misplaced,
}

fn main() {}
