//! Converts the Gitleaks rules that `secrets_scanner` bundles to the table that `src/redact/rule_set.rs` embeds.
//!
//! The crate is only a build dependency because its scanner compiles every rule at startup.

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;

use secrets_scanner::rules::BUNDLED_RULES;

/// Prefixes of the ids of excluded rules.
const EXCLUDED_ID_PREFIXES: &[&str] = &[
    // These rely on online validation to discard their false positives.
    "kingfisher",
    // A sample rule.
    "my-internal-",
    // `patterns.rs` matches these with narrower spans, and without matching source code.
    "curl-auth-",
    "generic-api-key",
    "mongodb-atlas-db-uri",
    "neon-connection-uri",
    "private-key",
    "snowflake-postgres-",
];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let rule_set: toml::Table = toml::from_str(BUNDLED_RULES)?;
    let mut table = String::new();
    for rule in rule_set["rules"].as_array().ok_or("`rules` is not an array")? {
        let get_string = |key| rule.get(key).and_then(toml::Value::as_str);
        let (Some(id), Some(pattern), None) = (get_string("id"), get_string("regex"), get_string("path")) else {
            continue;
        };
        if EXCLUDED_ID_PREFIXES.iter().any(|prefix| id.starts_with(prefix)) {
            continue;
        }
        let keywords = rule.get("keywords").and_then(toml::Value::as_array).ok_or(format!("{id} has no keywords"))?;
        let keywords = keywords.iter().filter_map(toml::Value::as_str).collect::<Vec<_>>().join(",");
        let min_entropy = rule.get("entropy").map_or("0".to_owned(), |value| {
            value.as_float().or(value.as_integer().map(|integer| integer as f64)).unwrap_or_default().to_string()
        });
        let secret_group = rule.get("secretGroup").and_then(toml::Value::as_integer).unwrap_or(1);
        writeln!(table, "{keywords}\t{min_entropy}\t{secret_group}\t{}", pattern.replace('\n', r"\n"))?;
    }
    let output_directory = PathBuf::from(std::env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    Ok(std::fs::write(output_directory.join("rules.tsv"), table)?)
}
