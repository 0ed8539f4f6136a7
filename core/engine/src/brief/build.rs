//! Puts a brief together: rank, pick, describe, pack.

use vibecompass_format::architecture::OVERVIEW_PATH;
use vibecompass_format::decision::{index, label};

use super::describe::Describer;
use super::material::Material;
use super::pack::{self, Candidate, Outlook};
use super::result::{
    Brief, Budget, FollowUp, Gap, GapCode, Inputs, Orientation, Priority, Render, Selection, Status,
};
use super::select::{self, Task};
use super::unit::Tier;
use super::{BriefOptions, CONTRACT_VERSION, FOLLOW_UP_CAP, RESERVE_TOKENS, sources};
use crate::input::{TextList, given};
use crate::lane::Lane;
use crate::search::ranking::Ranking;
use crate::search::shelf::{SUCCESSORS_MAY_BE_MISSING, Shelf};
use crate::search::{self, Library, Query};
use crate::{Error, Host, Result};

const MOST_FILES_NAMED: usize = 10;
/// Packing renders the brief once for each.
const MOST_DECISIONS_NAMED: usize = 500;

pub async fn build(
    host: &Host,
    material: &Material<'_>,
    options: &BriefOptions,
    limit: u64,
) -> Result<Brief> {
    let lane = material.lane.as_ref();
    let mut brief = without_units(material, options, limit)?;
    let mut candidates: Vec<Candidate> = Vec::from_iter(lane.map(|lane| lane.unit().into()));
    if let Some(lane) = lane.filter(|lane| lane.handoff.is_none()) {
        brief.gaps.push(Gap::at(
            GapCode::MissingHandoff,
            &lane.handoff_path,
            "The lane has no handoff to read.",
        ));
    }
    let outlook = match &material.shelf {
        Ok(shelf) => retrieve(host, material, shelf, &mut brief, &mut candidates).await?,
        Err(error) => {
            brief.retrieval_error = Some(error.to_warning());
            let reason = format!("The memory could not be read: {}", error.to_warning());
            Outlook { status: Some((Status::Incomplete, reason)), follow_ups: places_to_start() }
        }
    };
    brief.gaps.sort_by_key(|gap| gap.code);
    Ok(pack::pack(brief, outlook, candidates))
}

fn places_to_start() -> Vec<FollowUp> {
    let places = [(OVERVIEW_PATH, "the overview"), (index::PATH, "the list of decisions")];
    places.map(|(path, reason)| FollowUp::file(Priority::Required, path, reason)).into()
}

fn without_units(material: &Material, options: &BriefOptions, limit: u64) -> Result<Brief> {
    let no_lane = Lane::default();
    let lane = material.lane.as_ref().map_or(&no_lane, |context| &context.lane);
    let task = given(&options.task).or(given(&lane.working_on)).ok_or_else(|| {
        match (&material.shelf, &material.lane) {
            (Err(error), None) if material.lane_id.is_some() => error.clone(),
            _ => Error::input("a brief needs a task")
                .hint("Pass --task (task), or name a lane that says what it is working on."),
        }
    })?;
    let joined =
        |own: &[String], lanes: &[String]| TextList::from([own, lanes].concat()).distinct();
    let features = joined(&options.feature_slugs, &lane.features)
        .iter()
        .map(|slug| slug.to_lowercase())
        .collect::<Vec<_>>();
    Ok(Brief {
        contract_version: CONTRACT_VERSION,
        status: Status::Complete,
        status_reason: String::new(),
        retrieval_error: None,
        task: search::within_limit(task, "task")?.to_owned(),
        inputs: Inputs {
            files: options.files.distinct(),
            feature_slugs: joined(&features, &[]),
            claims: joined(&options.claims, &lane.claims),
            lane_id: material.lane_id.clone(),
        },
        source: material.source(),
        orientation: Orientation { path: OVERVIEW_PATH.into(), exists: None },
        budget: Budget {
            limit,
            reserve: RESERVE_TOKENS,
            method: "unicode-code-points/4".into(),
            estimated_tokens: 0,
        },
        selection: Selection::default(),
        units: Vec::new(),
        omitted: Vec::new(),
        covered_by_other_units: Vec::new(),
        follow_ups: Vec::new(),
        follow_up_cap: FOLLOW_UP_CAP,
        gaps: Vec::new(),
        warnings: Vec::new(),
        render: Render::default(),
    })
}

/// Adds the candidates after the lane's own, and what they say of the memory.
async fn retrieve(
    host: &Host,
    material: &Material<'_>,
    shelf: &Shelf,
    brief: &mut Brief,
    candidates: &mut Vec<Candidate>,
) -> Result<Outlook> {
    let (lane, repos, library) =
        (material.lane.as_ref(), material.repos()?, Library::of(&shelf.memory));
    let lane_docs = lane.map_or(&[][..], |context| &context.lane.architecture_docs);
    let files =
        sources::load(host, material, &library, &brief.inputs.files, &brief.inputs.claims).await?;
    brief.source.cited_in_comments = sources::all_cited(&files);

    let (named, unknown): (Vec<u64>, _) =
        library.named_in(&brief.task).into_iter().partition(|id| library.index_of(*id).is_some());
    if named.len() > MOST_DECISIONS_NAMED {
        return Err(Error::input(format!(
            "the task names more than the limit of {MOST_DECISIONS_NAMED} decisions"
        )));
    }
    let query = Query::new(
        &brief.task,
        &files.iter().map(|file| file.place.path.as_str()).collect::<Vec<_>>(),
    );
    let mut ranking = Ranking::new(&library, &query);
    let named = named.into_iter().filter_map(|id| library.index_of(id)).collect();
    let task = Task {
        named,
        files: &files,
        features: &brief.inputs.feature_slugs,
        lane_docs,
        repos: &repos,
    };
    let picks = select::pick(&library, &ranking, &task);

    let mut describer = Describer { library: &library, ranking: &mut ranking };
    candidates
        .extend(picks.named.into_iter().map(|pick| describer.candidate(pick, Tier::Mandatory)));
    for (pick, rank) in picks.ranked.into_iter().zip(1..) {
        let mut candidate = describer.candidate(pick, Tier::Ranked);
        candidate.unit.rank = Some(rank);
        candidates.push(candidate);
    }
    candidates
        .extend(picks.notes.into_iter().map(|pick| describer.candidate(pick, Tier::Optional)));
    let watch_outs = lane.filter(|_| picks.is_match).map(|lane| lane.watch_outs(&library, &repos));
    candidates.extend(watch_outs.into_iter().flatten().map(Candidate::from));

    brief.selection = picks.selection;
    note_gaps(brief, shelf);
    brief.gaps.extend(Gap::of_terms(
        GapCode::UnknownDecision,
        "The decision log has no",
        unknown.into_iter().map(label).collect(),
    ));
    brief.gaps.extend(Gap::of_terms(
        GapCode::UnmatchedTerms,
        "Nowhere in the memory:",
        picks.unmatched,
    ));

    let skipped = shelf
        .skipped_decisions()
        .map(|error| FollowUp::file(Priority::Required, &error.path, &error.diagnostic.message));
    let mut follow_ups: Vec<FollowUp> = skipped.collect();
    let status = match (follow_ups.is_empty(), picks.is_match) {
        (false, _) => Some((
            Status::Incomplete,
            "A decision could not be read, and it may change those that are shown.".into(),
        )),
        (true, false) => {
            Some((Status::NoMatch, "Nothing in the memory seems to be about this task.".into()))
        }
        (true, true) => None,
    };
    follow_ups.extend(picks.nearby.into_iter().map(|at| describer.nearby(at)));
    Ok(Outlook { status, follow_ups })
}

fn note_gaps(brief: &mut Brief, shelf: &Shelf) {
    let has_overview = shelf.memory.documents.iter().any(|file| file.path == OVERVIEW_PATH);
    brief.orientation.exists = Some(has_overview);
    if !has_overview {
        brief.gaps.push(Gap::at(
            GapCode::MissingOverview,
            OVERVIEW_PATH,
            format!("There is no overview at `{OVERVIEW_PATH}`."),
        ));
    }
    if shelf.hides_decisions {
        brief.gaps.push(Gap::at(
            GapCode::ExcludedDecisions,
            "decisions",
            SUCCESSORS_MAY_BE_MISSING,
        ));
    }
    let skipped = shelf.memory.errors.chunk_by(|a, b| a.path == b.path).take(MOST_FILES_NAMED);
    brief.gaps.extend(skipped.map(|errors| {
        Gap::at(GapCode::SkippedFile, &errors[0].path, format!("Skipped in {}", errors[0]))
    }));
}
