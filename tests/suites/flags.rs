//! Djinn's `-test`, and mate problems under `eval-test`.

use crate::common::run;

#[test]
fn djinns_flag_runs_a_suite() {
    let folder = tempfile::tempdir().unwrap();
    let [suite, out] = ["in.epd", "out.res"].map(|name| folder.path().join(name).display().to_string());
    std::fs::write(&suite, "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#;").unwrap();
    assert_eq!(run(&["-test", &suite, &out, "0.2"]).status, Some(0));
    assert!(std::fs::read_to_string(&out).unwrap().contains("0.2 s a position: solved 1 of 1"));
    assert_eq!(run(&["-test", &suite, &out]).status, Some(2));
}

#[test]
fn the_shogi_network_is_symmetric_with_one_king() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "7kl/9/5+P1p1/9/9/9/9/9/9 b GS2r2b3g3s4n3l16p 1\nlk7/9/9/2R6/9/9/9/9/9 b G 1").unwrap();
    assert_eq!(
        run(&["eval-test", file.path().to_str().unwrap()]).stdout,
        "0 of 2 positions are asymmetric, 0 skipped\n"
    );
}
