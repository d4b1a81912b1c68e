//! Reading the numbers of a network file.

use super::NetworkError;

const CUT_SHORT: NetworkError = NetworkError::Damaged("it ends too soon");

/// What is left of a file.
#[derive(Clone, Copy, Debug)]
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    /// The next `count` bytes.
    pub fn bytes(&mut self, count: usize) -> Result<&'a [u8], NetworkError> {
        self.0.split_off(..count).ok_or(CUT_SHORT)
    }

    /// The next `N` bytes.
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], NetworkError> {
        self.bytes(N)?.try_into().map_err(|_| CUT_SHORT)
    }

    /// A little-endian number.
    pub fn u32(&mut self) -> Result<u32, NetworkError> {
        self.array().map(u32::from_le_bytes)
    }

    /// Bytes that follow their count.
    pub fn counted(&mut self) -> Result<&'a [u8], NetworkError> {
        let count = self.u32()?;
        self.bytes(count as usize)
    }

    /// Fills `values` with little-endian numbers.
    pub fn fill_plain(&mut self, values: &mut [i16]) -> Result<(), NetworkError> {
        let pairs = self.bytes(size_of_val(values))?.as_chunks().0;
        values.iter_mut().zip(pairs).for_each(|(value, &pair)| *value = i16::from_le_bytes(pair));
        Ok(())
    }

    /// Fills `values` with numbers in signed LEB128.
    pub fn fill_leb128<T: TryFrom<i64>>(&mut self, values: &mut [T]) -> Result<(), NetworkError> {
        let mut rest = self.0;
        for value in values {
            let number = leb128::read::signed(&mut rest).map_err(|_| CUT_SHORT)?;
            *value = number.try_into().map_err(|_| NetworkError::Damaged("a weight is out of range"))?;
        }
        self.0 = rest;
        Ok(())
    }

    /// The next `count` numbers in signed LEB128.
    pub fn leb128<T: TryFrom<i64> + Clone + Default>(&mut self, count: usize) -> Result<Vec<T>, NetworkError> {
        let mut values = vec![T::default(); count];
        self.fill_leb128(&mut values).map(|()| values)
    }

    /// Checks that nothing is left.
    pub fn finish(self) -> Result<(), NetworkError> {
        if self.0.is_empty() { Ok(()) } else { Err(NetworkError::Damaged("it has more weights than its layers")) }
    }
}
