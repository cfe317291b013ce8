//! Merges the shards of a run: their events are concatenated, then folded like those of a single run.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use indexmap::IndexSet;

use crate::record::{RecordBuilder, round_ms};
use crate::store::Store;
use crate::{
    Destination, Ending, Error, Event, EventKind, Evidence, PlannedCheck, Record, RunStart, Setup, Shard, verify_record,
};

/// The most missing shards that an error names.
const MAX_LISTED_SHARDS: usize = 10;

/// Writes one record from all the shards of a run. A missing, duplicate, mismatched or modified shard is an error.
pub fn merge(shards: &[Evidence], destination: &Destination, label: Option<&str>) -> Result<Evidence, Error> {
    let shards = validate_and_sort(shards)?;
    let mut start = merge_starts(&shards)?;
    if let Some(label) = label {
        label.clone_into(&mut start.setup.label);
    }
    let date = start.setup.date;
    let label = start.setup.label.clone();
    let events = merge_events(&shards, start)?;
    let mut store = Store::create(destination, date, &label)?;
    let mut builder = RecordBuilder::default();
    for (shard, mut event) in events {
        store.append(&mut event, |screenshot| shard.read_file(&screenshot.file))?;
        builder.push(&event);
    }
    let mut merged = Evidence { directory: store.get_directory().to_owned(), record: builder.build() };
    store.finalize(&mut merged.record)?;
    Ok(merged)
}

fn get_shard(evidence: &Evidence) -> Shard {
    evidence.record.setup.shard.unwrap_or(Shard { index: 1, count: 1 })
}

/// Returns the shards sorted by index, if each is present exactly once and intact.
fn validate_and_sort(shards: &[Evidence]) -> Result<Vec<&Evidence>, Error> {
    let first = shards.first().ok_or_else(|| Error::Merge("no record was specified".to_owned()))?;
    let format_pair = |left: &Path, right: &Path| format!("{} and {}", left.display(), right.display());
    let count = get_shard(first).count;
    // A shard that was aborted early has no client name.
    let first_with_client = shards.iter().find(|shard| shard.record.setup.environment.client.is_some());
    let mut ordered = BTreeMap::new();
    for shard in shards {
        for earlier in [first].into_iter().chain(first_with_client) {
            if let Some(property) = find_mismatch(earlier, shard) {
                return Err(Error::Merge(format!(
                    "{} differ in {property}",
                    format_pair(&earlier.directory, &shard.directory)
                )));
            }
        }
        let index = get_shard(shard).index;
        if let Some(duplicate) = ordered.insert(index, shard) {
            return Err(Error::Merge(format!(
                "{} are both shard {index}/{count}",
                format_pair(&duplicate.directory, &shard.directory)
            )));
        }
        let verification = verify_record(shard)?;
        if let Some(file) =
            verification.changed.iter().chain(&verification.missing).next().filter(|_| verification.has_hashes)
        {
            return Err(Error::Merge(format!("{} is missing or changed", shard.directory.join(file).display())));
        }
    }
    let missing = (1..=count).filter(|index| !ordered.contains_key(index)).take(MAX_LISTED_SHARDS);
    let missing: Vec<_> = missing.map(|index| format!("shard {index}/{count} is missing")).collect();
    if missing.is_empty() { Ok(ordered.into_values().collect()) } else { Err(Error::Merge(missing.join(", "))) }
}

/// Returns a property whose difference shows that two shards belong to different runs. Seeds, labels and ports may
/// differ.
fn find_mismatch(left: &Evidence, right: &Evidence) -> Option<&'static str> {
    let left_record = &left.record;
    let right_record = &right.record;
    let clients = left_record.setup.environment.client.as_ref().zip(right_record.setup.environment.client.as_ref());
    let comparisons = [
        ("the number of shards", get_shard(left).count == get_shard(right).count),
        ("the checks selected", left_record.selection == right_record.selection),
        ("the app's commit", left_record.setup.app_commit == right_record.setup.app_commit),
        ("the client's name or version", clients.is_none_or(|(left, right)| left == right)),
        ("Understudy's version", left_record.setup.understudy == right_record.setup.understudy),
        ("`known` or `require`", left_record.policy == right_record.policy),
        ("`--repeat`", left_record.setup.repeat == right_record.setup.repeat),
        ("the latency budget", left_record.setup.budget_ms == right_record.setup.budget_ms),
    ];
    comparisons.into_iter().find(|(_, is_equal)| !is_equal).map(|(property, _)| property)
}

fn merge_starts(shards: &[&Evidence]) -> Result<RunStart, Error> {
    let mut plans: HashMap<&str, &PlannedCheck> = HashMap::new();
    for check in shards.iter().flat_map(|shard| &shard.record.checks) {
        if plans.insert(check.id(), &check.plan).is_some() {
            return Err(Error::Merge(format!("{} is in more than one shard", check.id())));
        }
    }
    let Record { setup, selection, policy, .. } = &shards[0].record;
    let find_plan = |id: &String| {
        plans.get(id.as_str()).copied().cloned().ok_or_else(|| Error::Merge(format!("{id} is in no shard")))
    };
    let date = shards.iter().map(|shard| shard.record.setup.date).fold(setup.date, Ord::min);
    Ok(RunStart {
        setup: Setup { date, shard: None, ..setup.clone() },
        plan: selection.iter().map(find_plan).collect::<Result<_, _>>()?,
        selection: selection.clone(),
        policy: policy.clone(),
    })
}

/// The events of the whole run, each with the shard that contains its screenshot.
fn merge_events<'left_record>(
    shards: &[&'left_record Evidence],
    start: RunStart,
) -> Result<Vec<(&'left_record Evidence, Event)>, Error> {
    let date = start.setup.date;
    let create_run_event = |at_ms, kind| (shards[0], Event { at_ms, attempt: None, kind });
    let mut events = vec![create_run_event(0.0, EventKind::RunStarted(Box::new(start)))];
    let mut connections = IndexSet::new();
    let mut ending = Ending::Complete;
    let mut causes = Vec::new();
    let mut last_ms = 0.0_f64;
    for &shard in shards {
        let record = &shard.record;
        let index = get_shard(shard).index;
        let offset = record.setup.date.duration_since(date).as_millis() as f64;
        let checks = record.checks.iter().map(|check| check.id().to_owned()).collect();
        events.push(create_run_event(offset, EventKind::Merged { setup: Box::new(record.setup.clone()), checks }));
        for mut event in shard.read_events()? {
            let mut times = vec![&mut event.at_ms];
            match &mut event.kind {
                EventKind::RunStarted(_) | EventKind::RunFinished { .. } => continue,
                EventKind::ChunkTimed { written_ms, painted_ms, .. } => {
                    times.extend([written_ms].into_iter().chain(painted_ms))
                }
                EventKind::Frame { connection, .. } => {
                    *connection = connections.insert_full((index, *connection)).0 as u64 + 1
                }
                _ => {}
            }
            times.into_iter().for_each(|ms| *ms = round_ms(*ms + offset));
            events.push((shard, event));
        }
        ending = ending.max(record.ending);
        causes.extend(record.cause.iter().map(|cause| format!("shard {index}: {cause}")));
        last_ms = last_ms.max(round_ms(offset + record.duration_ms));
    }
    let browsers: IndexSet<_> =
        shards.iter().filter_map(|shard| shard.record.setup.environment.browser.as_deref()).collect();
    if browsers.len() > 1 {
        let text = format!("The shards ran in different browsers: {}.", Vec::from_iter(browsers).join(", "));
        events.push(create_run_event(last_ms, EventKind::Note { text }));
    }
    let cause = (!causes.is_empty()).then(|| causes.join("; "));
    events.push(create_run_event(last_ms, EventKind::RunFinished { ending, cause }));
    Ok(events)
}
