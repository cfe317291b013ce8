//! Generates `probe/src/protocol.d.ts`, and tests that the committed file is current.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

use schemars::JsonSchema;
use ts_rs::{Config, TS, TypeVisitor};
use understudy_scenarios::agent::PermissionKind;
use understudy_scenarios::page::{Control, Edge, Style};

use super::{Operation, ProbeContext, ProbeResponse, WaitOptions, declare_operations};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/probe/src/protocol.d.ts");

#[derive(Default)]
pub(super) struct Declarations {
    config: Config,
    visited: HashSet<TypeId>,
    /// The declaration of each type, by name.
    types: BTreeMap<String, String>,
    operations: String,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if !self.visited.insert(TypeId::of::<T>()) {
            return;
        }
        // Only derived types have an output path; primitives and containers need no declaration.
        if T::output_path().is_some() {
            let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            self.types.insert(T::ident(&self.config), declaration);
        }
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}

impl Declarations {
    pub fn add_operation<O: Operation<Output: TS + 'static> + TS + 'static>(&mut self) {
        self.visit::<O>();
        self.visit::<O::Output>();
        let output = O::Output::name(&self.config);
        writeln!(self.operations, "  {0}: {{ argument: {0}; value: {output} }};", O::NAME).unwrap();
    }

    /// Declares an enum of the scenario language as a union of strings.
    fn add_keywords<T: JsonSchema>(&mut self) {
        let schema = schemars::schema_for!(T).to_value();
        let documented = schema["oneOf"].as_array().into_iter().flatten().map(|variant| &variant["const"]);
        let keywords: Vec<_> =
            schema["enum"].as_array().into_iter().flatten().chain(documented).map(ToString::to_string).collect();
        let name = T::schema_name();
        self.types.insert(name.to_string(), format!("export type {name} = {};\n", keywords.join(" | ")));
    }
}

fn generate_declarations() -> String {
    let mut declarations = Declarations::default();
    declarations.visit::<ProbeContext>();
    declarations.visit::<WaitOptions>();
    declarations.visit::<ProbeResponse<()>>();
    declarations.add_keywords::<Control>();
    declarations.add_keywords::<Edge>();
    declarations.add_keywords::<PermissionKind>();
    declarations.add_keywords::<Style>();
    declare_operations(&mut declarations);
    let types = Vec::from_iter(declarations.types.into_values()).join("\n");
    let text = format!(
        "// Generated from driver/src/probe/protocol/ by `./dev probe`. Do not edit.\n\n\
         export interface Operations {{\n{}}}\n\n{types}",
        declarations.operations
    );
    text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

#[test]
fn the_committed_declarations_are_current() {
    let generated = generate_declarations();
    if std::env::var_os("UPDATE_DECLARATIONS").is_some() {
        std::fs::write(PATH, &generated).unwrap();
    }
    assert!(std::fs::read_to_string(PATH).unwrap() == generated, "protocol.d.ts is out of date: run `./dev probe`");
}
