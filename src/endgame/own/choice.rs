//! Numbering the ways in which like men can stand, by the combinatorial number system.
//!
//! Squares are the bits of a word. A set's number does not depend on how many squares there are to choose from.

/// No group of like men is larger.
const MOST_MEN: usize = 7;

static WAYS: [[usize; 65]; MOST_MEN + 1] = {
    let mut ways = [[0; 65]; MOST_MEN + 1];
    ways[0] = [1; 65];
    let mut entry = 0;
    while entry < MOST_MEN * 64 {
        let (men, squares) = (entry / 64 + 1, entry % 64 + 1);
        ways[men][squares] = ways[men][squares - 1] + ways[men - 1][squares - 1];
        entry += 1;
    }
    ways
};

/// In how many ways `men` can stand on `squares`.
pub fn ways(men: usize, squares: usize) -> usize {
    WAYS[men][squares]
}

/// The number of a set of squares, among the sets of its size.
#[inline]
pub fn number(mut squares: u64) -> usize {
    let (mut number, mut men) = (0, 0);
    while squares != 0 {
        men += 1;
        number += WAYS[men][squares.trailing_zeros() as usize];
        squares &= squares - 1;
    }
    number
}

/// The set of squares for `men` that has this number.
#[inline]
pub fn squares(men: usize, mut number: usize) -> u64 {
    let mut squares = 0;
    for ways in WAYS[..=men].iter().skip(2).rev() {
        let square = ways.partition_point(|&ways| ways <= number) - 1;
        number -= ways[square];
        squares |= 1 << square;
    }
    squares | u64::from(men > 0) << number
}
