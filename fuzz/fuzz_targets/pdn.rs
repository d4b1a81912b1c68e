#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    marid_fuzz::pdn(bytes);
});
