//! Keeps the shim's constants in step with the core's, so that reading one loads no engine.

use serde::Serialize;
use vibecompass_engine::memory::manifest;
use vibecompass_engine::{agent, brief};
use vibecompass_format::architecture;
use vibecompass_format::lineage::{self, RelationKind};

#[derive(Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub struct Constants {
    package_version: &'static str,
    state_version: u32,
    doc_soft_size_limit_bytes: usize,
    agent_formats: &'static [agent::Format],
    lineage_contract_version: u32,
    relation_kinds: &'static [RelationKind],
    declared_relation_kinds: &'static [RelationKind],
    brief_contract_version: u32,
    brief_default_budget: u64,
    brief_min_budget: u64,
    brief_reserve_tokens: u64,
    brief_follow_up_cap: usize,
    brief_statuses: &'static [brief::Status],
    overview_path: &'static str,
}

const CONSTANTS: Constants = Constants {
    package_version: vibecompass_engine::PACKAGE_VERSION,
    state_version: manifest::STATE_VERSION,
    doc_soft_size_limit_bytes: architecture::SOFT_SIZE_LIMIT_BYTES,
    agent_formats: &agent::Format::ALL,
    lineage_contract_version: lineage::CONTRACT_VERSION,
    relation_kinds: &RelationKind::ALL,
    declared_relation_kinds: &RelationKind::DECLARED,
    brief_contract_version: brief::CONTRACT_VERSION,
    brief_default_budget: brief::DEFAULT_BUDGET,
    brief_min_budget: brief::MIN_BUDGET,
    brief_reserve_tokens: brief::RESERVE_TOKENS,
    brief_follow_up_cap: brief::FOLLOW_UP_CAP,
    brief_statuses: &brief::Status::ALL,
    overview_path: architecture::OVERVIEW_PATH,
};

#[test]
fn generated_constants_are_current() {
    let file = format!(
        "// Generated from core/api/src/constants.rs by `npm run generate`.\n\n\
        /** @type {{import('./operations.cjs').Constants}} */\nexport const constants = {};\n",
        serde_json::to_string_pretty(&CONSTANTS).unwrap()
    );
    expect_test::expect_file!["../../../npm/lib/constants.js"].assert_eq(&file);
}
