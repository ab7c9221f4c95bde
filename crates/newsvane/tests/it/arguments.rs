use std::process::Command;

use crate::{fails, newsvane, succeeds};

#[test]
fn it_knows_its_version() {
    assert!(succeeds(newsvane().arg("--version")).contains(env!("CARGO_PKG_VERSION")));
}

#[test]
fn an_unknown_command_is_refused() {
    assert!(fails(newsvane().arg("frobnicate")).contains("frobnicate"));
}

#[test]
fn bash_completes_commands_and_values() {
    let script = succeeds(newsvane().args(["completions", "bash"]));
    let complete = |words: &str| {
        let ask = format!(
            "{script}\nCOMP_WORDS=(newsvane {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))\n\
             _newsvane newsvane ${{COMP_WORDS[COMP_CWORD]}} ${{COMP_WORDS[COMP_CWORD - 1]}}; echo ${{COMPREPLY[@]}}"
        );
        succeeds(Command::new("bash").args(["-c", &ask]))
    };
    assert_eq!(complete("feeds re"), "remove refresh\n");
    assert_eq!(complete("evaluate --method mt"), "mtt mtt-static\n");
}
