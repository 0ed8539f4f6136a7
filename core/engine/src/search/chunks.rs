//! Finds the runs of text that hold a word or an identifier. This reads every byte of the memory.

/// Bytes are classed this many at a time, into a bit each, so that no branch depends on one.
const BLOCK: usize = 64;

/// Calls `found` with where each run starts and ends. All that is not ASCII counts as inside one.
#[inline]
pub fn for_each(text: &str, mut found: impl FnMut(usize, usize)) {
    let (blocks, tail) = text.as_bytes().as_chunks::<BLOCK>();
    let mut last = [b' '; BLOCK];
    last[..tail.len()].copy_from_slice(tail);
    let mut open = None;
    for (index, block) in blocks.iter().chain([&last]).enumerate() {
        let inside = mask(block);
        let mut edges = inside ^ (inside << 1 | u64::from(open.is_some()));
        while edges != 0 {
            let at = index * BLOCK + edges.trailing_zeros() as usize;
            edges &= edges - 1;
            match open.take() {
                Some(start) => found(start, at),
                None => open = Some(at),
            }
        }
    }
}

fn mask(block: &[u8; BLOCK]) -> u64 {
    let flags = block.map(|byte| {
        let is_letter = (byte | 0x20).wrapping_sub(b'a') < 26;
        u8::from(
            is_letter
                | (byte.wrapping_sub(b'0') < 10)
                | (byte >= 0x80)
                | (byte == b'_')
                | (byte == b'-'),
        )
    });
    // The product gathers the low bits of eight bytes in its top byte.
    let gather =
        |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks::<8>().0.iter().rev().fold(0, |mask, eight| mask << 8 | gather(eight))
}

#[cfg(test)]
mod tests {
    #[test]
    fn runs_are_those_of_a_plain_split_wherever_the_blocks_end() {
        let mut random = fastrand::Rng::with_seed(7);
        let alphabet: Vec<char> = "azAZ09_-é登 \n@[`{/:.".chars().collect();
        for length in 0..300 {
            let text: String =
                (0..length).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
            let mut runs = Vec::new();
            super::for_each(&text, |start, end| runs.push(&text[start..end]));
            let plain = text.split(|c: char| {
                c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_' && c != '-'
            });
            assert_eq!(runs, plain.filter(|run| !run.is_empty()).collect::<Vec<_>>());
        }
    }
}
