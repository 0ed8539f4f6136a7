//! Which decisions and notes of two merged sides must take other numbers.

use std::collections::HashMap;
use std::rc::Rc;

use super::citation::Number;
use super::numbered::{Catalog, Numbered};
use crate::decision;

/// The memory at each point of a merge. Side 0 is the one merged into, or rebased onto.
pub struct Catalogs {
    pub sides: [Rc<Catalog>; 2],
    /// Where they parted.
    pub base: Rc<Catalog>,
    /// The working tree, with both halves of each conflict.
    pub merged: Rc<Catalog>,
    /// The branches whose numbers others rely on, the most public first.
    pub published: Vec<Rc<Catalog>>,
    /// Side 1 was built on side 0, so what both have is side 0's.
    pub is_stacked: bool,
    /// These sides were reconciled here before.
    pub is_rerun: bool,
}

pub struct Move {
    pub side: usize,
    /// As that side has it.
    pub item: Numbered,
    pub to: u64,
    /// False if the item has its new number already, and only citations may lag.
    pub is_new: bool,
    /// Whether whoever last wrote in this checkout knew the item by its old number.
    pub is_news: bool,
    /// The title of what stays under the old number.
    pub rival: Option<String>,
}

impl Move {
    /// How a lane that appended the decision has it on record.
    pub fn old_citation(&self) -> String {
        decision::cite(self.item.number.value, &self.item.title)
    }
}

#[derive(Default)]
pub struct Renumbering {
    pub moves: Vec<Move>,
    by_number: HashMap<(usize, Number), usize>,
}

impl Catalogs {
    /// Each pair is side 0's and side 1's.
    pub fn contests(&self) -> impl Iterator<Item = [&Numbered; 2]> {
        let [first, second] = &self.sides;
        // A number that both inherited is one decision, however each edited it.
        let is_inherited = |item: &Numbered| !self.base.at(&item.number).is_empty();
        let own = second.iter().filter(move |item| !first.has(item) && !is_inherited(item));
        own.filter_map(|item| match first.at(&item.number) {
            [rival] => Some([rival, item]),
            _ => None,
        })
    }

    /// The side whose item of that number this is more like, and that item.
    pub fn owner(&self, item: &Numbered) -> Option<(usize, &Numbered)> {
        let likest = self
            .sides
            .each_ref()
            .map(|catalog| catalog.at(&item.number).iter().max_by_key(|own| own.likeness(item)));
        let [first, second] = likest.map(|own| own.map_or(0, |own| own.likeness(item)));
        let side = usize::from(second > first);
        (first != second || (self.is_stacked && first > 0)).then_some((side, likest[side]?))
    }

    pub fn has_twins(&self) -> bool {
        self.sides[0].iter().any(|item| self.twin(0, item).is_some())
    }

    /// The same item, as the other side has it under another number.
    fn twin(&self, side: usize, item: &Numbered) -> Option<&Numbered> {
        let (own, other) = (&self.sides[side], &self.sides[1 - side]);
        (!other.has(item)).then(|| other.renumbered(item).find(|found| !own.has(found)))?
    }

    /// The number that an earlier run, here or on the other side, has given an item.
    fn moved_before(&self, side: usize, item: &Numbered) -> Option<u64> {
        if let Some(twin) = self.twin(side, item) {
            let published =
                self.published.iter().map(|branch| (branch.has(item), branch.has(twin)));
            let gives_way = match (self.base.has(item), self.base.has(twin)) {
                (is_old, is_twin_old) if is_old != is_twin_old => is_old,
                _ => published
                    .into_iter()
                    .find(|(has_it, has_twin)| has_it != has_twin)
                    .map_or(item.number < twin.number, |(_, has_twin)| has_twin),
            };
            if gives_way && self.merged.has(twin) {
                return Some(twin.number.value);
            }
        }
        let is_it = |found: &&Numbered| found.number > item.number && !self.sides[side].has(found);
        let found = self.merged.renumbered(item).find(is_it).filter(|_| !self.merged.has(item))?;
        Some(found.number.value)
    }

    /// The side whose item gives way.
    fn loser(&self, [first, second]: [&Numbered; 2]) -> usize {
        let verdicts = self.published.iter().map(|branch| {
            (branch.has_rather_than(first, second), branch.has_rather_than(second, first))
        });
        let verdict =
            verdicts.into_iter().find(|(has_first, has_second)| *has_first || *has_second);
        usize::from(verdict != Some((false, true)))
    }
}

impl Renumbering {
    /// `fresh` gives an item a number that nothing has, a higher one each time.
    pub fn plan<E>(
        catalogs: &Catalogs,
        mut fresh: impl FnMut(&Numbered) -> Result<u64, E>,
    ) -> Result<Self, E> {
        let contests: HashMap<&Number, _> =
            catalogs.contests().map(|pair| (&pair[0].number, pair)).collect();
        let sides = catalogs.sides.iter().enumerate();
        let mut items: Vec<_> =
            sides.flat_map(|(side, all)| all.iter().map(move |item| (side, item))).collect();
        items.sort_by(|(_, a), (_, b)| a.number.cmp(&b.number));

        let mut plan = Self::default();
        for (side, item) in items {
            let contest = contests.get(&item.number).filter(|pair| std::ptr::eq(pair[side], item));
            if contest.is_none() && catalogs.sides[1 - side].has(item) {
                continue;
            }
            let gives_way = |pair: &[&Numbered; 2]| {
                let rival = pair[1 - side];
                catalogs.loser(*pair) == side
                    && catalogs.merged.has_rather_than(item, rival)
                    && catalogs.merged.has_rather_than(rival, item)
                    && catalogs.moved_before(1 - side, rival).is_none()
            };
            let is_overtaken = || {
                let is_above =
                    |older: &Number| plan.new_value(side, older) > Some(item.number.value);
                !plan.moves.is_empty()
                    && catalogs.base.at(&item.number).is_empty()
                    && catalogs.merged.has(item)
                    && item.predecessors().iter().any(is_above)
            };
            let (to, is_new) = match catalogs.moved_before(side, item) {
                Some(to) => (to, false),
                None if contest.is_some_and(gives_way) || is_overtaken() => (fresh(item)?, true),
                None => continue,
            };
            let rival = contest.map(|pair| pair[1 - side].title.clone());
            plan.by_number.insert((side, item.number.clone()), plan.moves.len());
            let is_news = is_new || (!catalogs.is_rerun && catalogs.twin(side, item).is_some());
            plan.moves.push(Move { side, item: item.clone(), to, is_new, is_news, rival });
        }
        Ok(plan)
    }

    pub fn find(&self, side: usize, number: &Number) -> Option<&Move> {
        self.by_number.get(&(side, number.clone())).map(|at| &self.moves[*at])
    }

    pub fn new_value(&self, side: usize, number: &Number) -> Option<u64> {
        self.find(side, number).map(|found| found.to)
    }
}
