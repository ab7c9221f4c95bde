//! The examples in a page of the manual.

use std::mem;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

#[derive(Debug, PartialEq)]
pub enum Example {
    /// A line of a shell block, with those that continue it.
    Command(String),
    /// A command that is named in a sentence or a table.
    Mention(String),
    /// A settings file.
    Settings(String),
}

pub fn examples(page: &str) -> Vec<Example> {
    let (mut examples, mut language, mut block) = (Vec::new(), String::new(), String::new());
    for event in Parser::new(page) {
        match event {
            Event::Code(code) if code.starts_with("newsvane ") => {
                examples.push(Example::Mention(code.to_string()))
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                block.clear();
                language =
                    if let CodeBlockKind::Fenced(name) = kind { name.to_string() } else { String::new() };
            }
            Event::Text(text) => block.push_str(&text),
            Event::End(TagEnd::CodeBlock) => match &*language {
                "toml" => examples.push(Example::Settings(block.clone())),
                "" if block.starts_with('[') => examples.push(Example::Settings(block.clone())),
                "" | "sh" => examples.extend(commands(&block)),
                _ => {}
            },
            _ => {}
        }
    }
    examples
}

fn commands(block: &str) -> Vec<Example> {
    let (mut commands, mut command) = (Vec::new(), String::new());
    for line in block.lines() {
        command.push_str(line);
        // A quote that is still open, or a last backslash, is what cannot be split.
        match shlex::split(&command) {
            None => command.push('\n'),
            Some(words) if words.is_empty() => command.clear(),
            Some(_) => commands.push(Example::Command(mem::take(&mut command))),
        }
    }
    commands
}
