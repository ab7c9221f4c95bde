//! The examples that end each command's `--help`.

const HEADING: &str = "Examples:";

/// Each example is what it does and a command line.
pub fn examples(examples: &[(&str, &str)]) -> String {
    let lines = examples.iter().map(|(purpose, line)| format!("\n  # {purpose}\n  {line}"));
    [HEADING.into()].into_iter().chain(lines).collect()
}

#[cfg(test)]
mod tests {
    use clap::{Command, CommandFactory};

    use super::HEADING;
    use crate::Cli;

    /// Every command, with the words that call it.
    fn commands(command: &Command, above: &[String]) -> Vec<(Vec<String>, Command)> {
        let words = [above, &[command.get_name().into()]].concat();
        let below = command.get_subcommands().flat_map(|below| commands(below, &words));
        [(words.clone(), command.clone())].into_iter().chain(below).collect()
    }

    #[test]
    fn every_name_that_help_offers_is_taken() {
        for (words, command) in commands(&Cli::command(), &[]) {
            for argument in command.get_arguments().filter(|argument| argument.get_action().takes_values()) {
                let alone = clap::Arg::new("value").value_parser(argument.get_value_parser().clone());
                for name in argument.get_possible_values() {
                    let parsed = Command::new("test")
                        .arg(alone.clone())
                        .try_get_matches_from(["test", name.get_name()]);
                    assert!(parsed.is_ok(), "{words:?}: {}", name.get_name());
                }
            }
        }
    }

    #[test]
    fn every_command_has_examples_of_itself_that_parse() {
        for (words, command) in commands(&Cli::command(), &[]) {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let lines = help.split_once(HEADING).unwrap_or_default().1.lines();
            let examples =
                lines.map(|line| shlex::split(line).unwrap()).filter(|example| !example.is_empty());
            let mut own = 0;
            for example in examples {
                let arguments = example.iter().take_while(|word| *word != ">");
                Cli::command()
                    .try_get_matches_from(arguments)
                    .unwrap_or_else(|error| panic!("{example:?}: {error}"));
                own += usize::from(example.starts_with(&words));
            }
            assert!(own > 0, "{} has no example", words.join(" "));
        }
    }
}
