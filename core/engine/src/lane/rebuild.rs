//! `rebuild-active-index`: writes `index.yaml` again from the lanes' folders.

use serde::Serialize;

use super::{INDEX, Inventory, Lanes};
use crate::store::{ChangeSet, with_root_lock};
use crate::{FsPath, Host, Project, Result};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Rebuilt {
    pub index_path: FsPath,
    #[serde(flatten)]
    pub inventory: Inventory,
}

pub async fn rebuild_active_index(
    host: &Host,
    project: &Project,
    current: Option<&str>,
) -> Result<Rebuilt> {
    with_root_lock(host, project, "rebuild-active-index", async |lock| {
        let mut lanes = Lanes::load(host, project).await?;
        let trouble = match current {
            Some(id) => {
                lanes.find(current).is_none().then(|| format!("no open lane is named \"{id}\""))
            }
            None if lanes.open.is_empty() || lanes.current.is_some() => None,
            None => Some("several lanes are open, and the index names none as current".into()),
        };
        if let Some(trouble) = trouble {
            return Err(lanes
                .with_inventory(trouble)
                .hint("Name an open lane with --current LANE_ID."));
        }
        lanes.point_at(current.map(str::to_owned).or(lanes.current.clone()));
        let mut changes = ChangeSet::default();
        lanes.write_index(&mut changes);
        lock.commit(host, changes).await?;
        Ok(Rebuilt { index_path: project.shared_path(INDEX), inventory: Inventory::of(&lanes) })
    })
    .await
}
