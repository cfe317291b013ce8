//! Control-flow steps, which contain other steps.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::parity::Row;
use crate::{Need, Short, Step};

/// A control-flow step. An instance contains no `Repeat` or `Use`, because they are expanded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Flow {
    /// Runs steps multiple times.
    Repeat(Repeat),
    /// Runs a fragment.
    Use(Short<Use>),
    /// Runs the steps that match the user's answer or prompt.
    Branch(Branch),
    /// Steps that get their own verdict.
    Part(Part),
    /// Passes if any of these step lists passes. The standalone peer runs the first.
    Either(Vec<Vec<Step>>),
    /// Branches on whether the steps in `holds` pass. The standalone peer runs `then`.
    If(If),
    /// Runs a turn that sends one protocol feature, and adds a row to the parity table. The standalone peer skips it.
    Parity(Box<Row>),
}

record! {
    /// A loop.
    Repeat {
        /// The number of iterations.
        times: usize,
        /// The loop body, in which `{{#}}` is the 1-based iteration number.
        steps: Vec<Step>,
    }

    /// A call of a fragment.
    Use(fragment) {
        /// The fragment's name.
        fragment: String,
        /// The arguments, by parameter name.
        ?with: IndexMap<String, String>,
    }

    /// A named list of steps that `use` can call.
    Fragment(steps) {
        /// Each parameter's default value, or null if it is required.
        ?params: IndexMap<String, Option<String>>,
        /// The steps, in which `{{parameter}}` is replaced by the argument.
        steps: Vec<Step>,
    }

    /// A branch on the user's answer or prompt. The first matching case runs.
    Branch {
        /// Steps for each answer, written as in `answered`.
        ?answer: IndexMap<String, Vec<Step>>,
        /// The request whose answer is awaited; by default the latest.
        ?request: Option<String>,
        /// Steps for each substring of the latest prompt, matched case-insensitively.
        ?prompt: IndexMap<String, Vec<Step>>,
        /// Steps to run if no case matches.
        #[serde(rename = "else")]
        ?otherwise: Vec<Step>,
    }

    /// Steps that get their own verdict.
    Part {
        /// The part's public name, as in `check/name`.
        name: String,
        /// If true, a failure is reported but does not fail the run.
        ?advice: bool,
        /// What passing means, in one sentence.
        ?expects: Option<String>,
        /// The client capabilities that this part requires, in addition to the scenario's.
        ?needs: Vec<Need>,
        /// The steps.
        steps: Vec<Step>,
    }

    /// A conditional.
    If {
        /// The condition: steps that are expected to pass.
        holds: Vec<Step>,
        /// Steps to run if the condition passes.
        ?then: Vec<Step>,
        /// Steps to run if the condition fails.
        #[serde(rename = "else")]
        ?otherwise: Vec<Step>,
    }
}

/// Lists a flow step's nested step lists, by shared or mutable reference.
macro_rules! bodies {
    ($flow:expr, $values:ident, $iter:ident, $($reference:tt)+) => {
        match $flow {
            Flow::Repeat(Repeat { steps, .. }) | Flow::Part(Part { steps, .. }) => vec![steps],
            Flow::Use(_) => Vec::new(),
            Flow::Branch(branch) => branch.answer.$values().chain(branch.prompt.$values()).chain([$($reference)+ branch.otherwise]).collect(),
            Flow::Either(alternatives) => alternatives.$iter().collect(),
            Flow::If(If { holds, then, otherwise }) => vec![holds, then, otherwise],
            Flow::Parity(row) => {
                let Row { after, steps, against, reveal, settle, .. } = $($reference)+ **row;
                vec![after, steps, against, reveal, settle]
            }
        }
    };
}

impl Flow {
    /// Returns the step lists nested directly in this step.
    pub fn bodies(&self) -> Vec<&Vec<Step>> {
        bodies!(self, values, iter, &)
    }

    pub(crate) fn bodies_mut(&mut self) -> Vec<&mut Vec<Step>> {
        bodies!(self, values_mut, iter_mut, &mut)
    }
}
