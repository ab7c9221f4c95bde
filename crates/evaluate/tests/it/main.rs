//! Evaluations of small made-up logs on the real engine.

mod cases;
mod exchange;
mod filtering;
mod leak;
mod made_up;
mod report;

use newsvane_engine::Method;
use newsvane_evaluate::{Experiment, Log, Plan, Protocol};
use serde_json::Value;

fn plan(protocol: Protocol, methods: &[Method]) -> Plan {
    Plan { protocol: Some(protocol), methods: methods.to_vec(), ..Plan::default() }
}

fn experiment<'a>(log: &'a Log, plan: &Plan) -> Experiment<'a> {
    Experiment::new(log, plan).expect("the plan suits the log")
}

fn figures(experiment: Experiment) -> Value {
    serde_json::to_value(experiment.run(|| ()).figures()).expect("figures are JSON")
}

fn number(figure: &Value) -> f64 {
    figure.as_f64().expect("the figure was measured")
}

fn refusal(log: &Log, plan: &Plan) -> String {
    Experiment::new(log, plan).err().expect("the plan is refused").to_string()
}

fn json_lines(bytes: &[u8]) -> Vec<Value> {
    serde_json::Deserializer::from_slice(bytes)
        .into_iter()
        .map(|line| line.expect("a line is JSON"))
        .collect()
}

fn cases(log: &Log, plan: &Plan) -> Vec<Value> {
    let mut written = Vec::new();
    experiment(log, plan).cases().expect("the protocol has cases")(&mut written).expect("memory is writable");
    json_lines(&written)
}

/// The first method's lists, as a file of predictions.
fn answers(log: &Log, plan: &Plan) -> Vec<u8> {
    let mut experiment = experiment(log, plan);
    experiment.keep_answers().expect("the protocol has cases");
    let mut written = Vec::new();
    experiment.run(|| ()).write_answers(&mut written).expect("memory is writable");
    written
}
