use crate::{fails, newsvane, succeeds};

#[test]
fn it_knows_its_version() {
    assert!(succeeds(newsvane().arg("--version")).contains(env!("CARGO_PKG_VERSION")));
}

#[test]
fn an_unknown_command_is_refused() {
    assert!(fails(newsvane().arg("frobnicate")).contains("frobnicate"));
}
