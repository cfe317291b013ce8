//! Rebuilds the plan from Claude Code's `TaskCreate` and `TaskUpdate` calls.

use indexmap::IndexMap;
use serde_json::{Value, json};

use crate::import::builder::ScenarioBuilder;
use crate::import::json::get_str;
use crate::import::provider::replace_plan;

#[derive(Default)]
pub(super) struct TaskList {
    /// The `subject` and `status` of each task, by id.
    tasks: IndexMap<String, Value>,
}

impl TaskList {
    /// Adds a task. Its id is in `structured_output`, or else in `result` as "Task #1 created…".
    pub fn create_task(
        &mut self,
        builder: &mut ScenarioBuilder,
        input: &Value,
        structured_output: &Value,
        result: &Value,
    ) {
        let result_text = result.as_str().unwrap_or(get_str(&result[0]["text"]));
        let parse_id = || result_text.strip_prefix("Task #")?.split(' ').next();
        let task_id = structured_output["task"]["id"].as_str().or_else(parse_id);
        let task_id = task_id.map_or_else(|| (self.tasks.len() + 1).to_string(), str::to_owned);
        self.tasks.insert(task_id, json!({ "subject": get_str(&input["subject"]), "status": "pending" }));
        self.add_plan_step(builder);
    }

    pub fn update_task(&mut self, builder: &mut ScenarioBuilder, input: &Value) {
        let task_id = get_str(&input["taskId"]);
        let Some(task) = self.tasks.get_mut(task_id) else {
            return builder.report_unsupported("an update of a task that was created outside the log");
        };
        for key in ["subject", "status"].into_iter().filter(|key| input[key].is_string()) {
            task[key] = input[key].clone();
        }
        if task["status"] == "deleted" {
            self.tasks.shift_remove(task_id);
        }
        self.add_plan_step(builder);
    }

    fn add_plan_step(&self, builder: &mut ScenarioBuilder) {
        replace_plan(builder, &Vec::from_iter(self.tasks.values().cloned()), "subject");
    }
}
